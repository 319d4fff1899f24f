"""The voting page on a slow phone, through the local model of the edge: `make bench-pages`."""

import io
import json
import random
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import click
import httpx
from PIL import Image
from playwright.sync_api import Browser, Page, Request, sync_playwright

from tally.client import Client
from tally.local.stack import running_stack
from tally.opendata import pabulib
from tally.opendata.election import Faults
from tally.output import print_table

LOADS = 5
LATENCY_MS, BYTES_A_SECOND = 562, 180_000
_SLOW = {
    "offline": False,
    "latency": LATENCY_MS,
    "downloadThroughput": BYTES_A_SECOND,
    "uploadThroughput": BYTES_A_SECOND // 2,
}
_NOTE_USABLE = """window.usable = new Promise((note) => new MutationObserver((_, watcher) => {
    if (!document.querySelector(".card input:enabled")) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => note(performance.now())));
}).observe(document, { subtree: true, childList: true, attributes: true }))"""
Row = dict[str, Any]


class Bench:
    def __init__(self, browser: Browser, url: str, token: str) -> None:
        self._browser, self._url, self._api = browser, url, Client(url, token)

    def poll(self, id: str, entries: list[Row], **settings: object) -> None:
        rule = {"kind": "approval", "max_choices": 3}
        self.post("", {"id": id, "title": "Budget participatif", "rule": rule, **settings})
        for start in range(0, len(entries), 32):
            self.post(f"/{id}/imports", {"entries": entries[start : start + 32]})

    def post(self, path: str, body: Row) -> Any:
        return self._api.request("POST", f"/api/polls{path}", json=body).json()

    def first_load(self, poll: str, slowdown: int) -> Row:
        (code,) = self.post(f"/{poll}/codes", {"count": 1})["codes"]
        with self._phone() as (page, requests):
            page.add_init_script(_NOTE_USABLE)
            tools = page.context.new_cdp_session(page)
            tools.send("Network.enable")
            tools.send("Network.emulateNetworkConditions", _SLOW)
            tools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
            page.goto(f"/p/{poll}#code={code}")
            seconds = page.evaluate("window.usable") / 1000
            page.locator(".card input").first.check()
            page.locator(".save-bar > .primary").click()
            page.locator("[data-status=saved]").wait_for()
            kilobytes = requests[0].sizes()["responseBodySize"] / 1000
            return {"seconds": seconds, "requests": len(requests), "document KB": kilobytes}

    def photo_megabytes(self, count: int) -> float:
        self.poll("photos", [])
        photo = _photo()
        for number in range(count):
            form = self.post("/photos/photos", {"content_type": "image/jpeg"})
            upload = httpx.post(
                form["url"], data=form["fields"], files={"file": photo}, trust_env=False
            )
            upload.raise_for_status()
            self.post("/photos/entries", {"title": f"Entry {number}", "photo": form["photo"]})
        with self._phone() as (page, requests):
            page.goto("/p/photos")
            for number in range(count):
                image = page.locator(".card img").nth(number)
                image.evaluate("(image) => (image.scrollIntoView(), image.decode())")
            photos = [request for request in requests if request.resource_type == "image"]
            assert len(photos) == count
            return sum(request.sizes()["responseBodySize"] for request in photos) / 1e6

    def proof_seconds(self) -> float:
        with self._phone() as (page, _):
            page.goto("/p/challenge")
            with page.expect_request(lambda request: "solution" in (request.post_data or "")):
                began = time.perf_counter()
            return time.perf_counter() - began

    @contextmanager
    def _phone(self) -> Iterator[tuple[Page, list[Request]]]:
        requests: list[Request] = []
        with self._browser.new_context(
            base_url=self._url, viewport={"width": 360, "height": 640}, device_scale_factor=3
        ) as context:
            context.on("request", lambda request: requests.append(request))
            yield context.new_page(), requests


def _photo() -> bytes:
    """Detail at every scale, so that a thumbnail of it is no easier than one of a real scene."""
    size, noise = (640, 480), random.Random(1)
    image = Image.new("RGB", size)
    for layer, side in enumerate((8, 32, 128, 512), 1):
        detail = Image.frombytes("RGB", (side, side), noise.randbytes(side * side * 3))
        image = Image.blend(image, detail.resize(size), 1 / layer)
    image.save(file := io.BytesIO(), "JPEG", quality=90)
    return file.getvalue()


def _catalog(data: Path | None) -> tuple[str, list[Row]]:
    if data and (file := data / "France_Toulouse_2022.pb").exists():
        entries = pabulib.read(file.read_text("utf-8"), Faults()).entries
        rows = [{"title": entry.title, "cost": str(entry.cost)} for entry in entries]
        return f"Toulouse's {len(rows)} entries", rows
    letters = random.Random(1)
    words = ["".join(letters.choices("aeioulnrstdcmp", k=2 + n % 8)) for n in range(700)]
    return "199 made-up entries", [
        {"title": " ".join(letters.choices(words, k=10)), "cost": n * 1000} for n in range(199)
    ]


def _measure(bench: Bench, data: Path | None) -> Row:
    catalog, entries = _catalog(data)
    bench.poll("city", entries, language="fr", currency="EUR")
    bench.poll("challenge", entries[:3], access="open", challenge=True)
    loads = []
    for slowdown in (1, 4):
        runs = [bench.first_load("city", slowdown) for _ in range(LOADS)]
        middle = {name: round(median(run[name] for run in runs), 2) for name in runs[0]}
        loads.append({"CPU slowed by": slowdown} | middle)
    seconds, requests, kilobytes = list(loads[0].values())[1:]
    megabytes = bench.photo_megabytes(100)
    proofs = [round(bench.proof_seconds(), 2) for _ in range(LOADS)]
    goals = [
        (f"A code's link to a usable ballot, {catalog}", seconds, 1.7, " s"),
        ("Requests from that link to a saved vote", requests, 3, ""),
        ("The voting page with that catalog, gzipped", kilobytes, 50, " KB"),
        ("Photo bytes to scroll 100 entries on a phone", megabytes, 2, " MB"),
    ]
    return {
        "goals": [
            {
                "what": what,
                "goal": f"≤ {most}{unit}",
                "measured": f"{figure:.3g}{unit}",
                "met": figure <= most,
            }
            for what, figure, most, unit in goals
        ],
        "method": (
            f"Chromium at a phone's size with an empty cache, {LATENCY_MS} ms added to each "
            f"request and {BYTES_A_SECOND // 1000} KB/s, against `tally dev --edge`, in French. "
            f"A time is the median of {LOADS} loads, until the first frame with a control that "
            "works; it leaves out DNS and TLS. The photos are made-up, and detailed at every scale."
        ),
        "tables": {
            "The voting page's first load": loads,
            "The proof of work, on this machine's cores": [
                {"median s": median(proofs), "slowest s": max(proofs)}
            ],
        },
    }


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), help="Real .pb files.")
@click.option("--json", "saved", type=click.Path(path_type=Path), help="Also save the figures.")
def main(data: Path | None, saved: Path | None) -> None:
    chromium = shutil.which("chromium")
    if not chromium:
        raise click.ClickException("This benchmark needs Chromium on PATH.")
    with running_stack(0, edge=True) as stack, sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        figures = _measure(Bench(browser, stack.url, stack.organiser_token), data)
    for rows in (figures["goals"], *figures["tables"].values()):
        print_table(list(rows[0]), (list(row.values()) for row in rows))
    if saved:
        saved.write_text(json.dumps(figures, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()
