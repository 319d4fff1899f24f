"""What a voter sends."""

from tallystream.forms import Form, Label
from tallystream.methods.rules import Answer


class SignIn(Form, frozen=True):
    code: Label | None = None


class BallotForm(Answer, frozen=True):
    pass
