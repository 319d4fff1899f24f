"""A voter who proposes entries."""

from tests.support.photos import uploaded
from tests.support.site import bearer, if_match, ok


class Author:
    def __init__(self, poll, **sign_in):
        self.voter, self.path = poll.voter(**sign_in), poll.path + "/submissions"

    def request(self, method, suffix="", body=None, version=None):
        headers = bearer(self.voter.token) | if_match(version)
        return self.voter.client.request(method, self.path + suffix, json=body, headers=headers)

    def post(self, suffix, body):
        return self.request("POST", suffix, body)

    def submit(self, title="An idea", **fields):
        return self.post("", {"title": title} | fields)

    def amend(self, id, version="*", **fields):
        return self.request("PATCH", f"/{id}", fields, version)

    def own(self):
        return ok(self.request("GET", "/mine"))["submissions"]

    def photo(self, content=None):
        return uploaded(self.post, content)
