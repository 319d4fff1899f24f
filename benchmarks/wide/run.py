"""One poll's whole life, timed."""

from datetime import timedelta

from msgspec import Struct

from benchmarks.built import Build, Run
from benchmarks.rig import CATALOG, STEWARD, Rig, request
from benchmarks.wide import election
from benchmarks.wide.commands import served_commands
from benchmarks.wide.election import POLL, Size
from benchmarks.wide.pages import timed_pages
from benchmarks.wide.routes import Routes, Timing
from tally.output import note
from tallystream.access import codes
from tallystream.polls import store as polls
from tallystream.results import store as finals


class Pass(Struct, frozen=True):
    size: Size
    routes: dict[str, Timing]
    unmeasured_routes: list[str]
    commands: dict[str, float]
    pages: dict[str, float]
    recount_page: Run
    certification: Run


def run(rig: Rig, build: Build, size: Size) -> Pass:
    rig.reset()
    runtime, routes = rig.runtime(), Routes(rig)
    with served_commands(rig) as commands:
        note(f"Setting up {size.entries:,} entries and {size.codes:,} codes")
        commands.set_up(size)
        note(f"Storing {size.ballots:,} ballots")
        poll = polls.require(runtime, POLL)
        election.cast(rig, poll, size)
        note("Timing routes and commands")
        routes.while_open(size)
        routes.pages()
        commands.while_open()
        pages = timed_pages(commands.url, codes.code_for(poll, size.codes), rig.token)
        recounting = request("GET /api/polls/{poll}/recount", rig.token, poll=POLL)
        recount_page = build.run(rig, CATALOG, recounting)

        note("Certifying")
        routes.close()
        # The steward would otherwise wait for votes in flight, and there are none.
        rig.alter(poll, closes_at=runtime.now() - timedelta(hours=1))
        certification = build.run(rig, STEWARD, {})
        final = finals.read(runtime, poll.box)
        if final.tally.ballots != size.ballots or final.drift:
            raise RuntimeError("The final result is not that of the ballots stored.")
        commands.once_final()
        routes.once_final()
        commands.on_an_empty_poll()
    unmeasured = routes.unmeasured()
    return Pass(
        size, routes.timings, unmeasured, commands.seconds, pages, recount_page, certification
    )
