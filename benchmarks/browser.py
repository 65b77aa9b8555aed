"""The explanation page in real Chromium: from a click to the redrawn page, and the size of every reply to it."""

import json
import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from benchmarks.harness import Cost, Row, workload_file
from tests.app.server import Server
from tests.browser.app import App, chromium

TOGGLE_BUDGET = 0.150
REPLY_BUDGET = 200_000
TOGGLES = ("Must have", "Must not have", "Diversify first", "Do not diversify")
TABS = ("Quotas", "Suggestions", "Coverage grid", "Choose a size", "Against random")

# It ends with the first frame painted once nothing is loading, when the people, the groups and the chart are all new.
TIME_CLICK = """(button) => new Promise((resolve, reject) => {
    const start = performance.now();
    const loading = () => document.querySelector(".stale, [aria-busy=true]");
    button.click();
    if (!loading()) reject(new Error("The click asked for nothing"));
    const observer = new MutationObserver(() => {
        if (loading()) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
    });
    observer.observe(document.body, {subtree: true, childList: true, attributes: true});
})"""


def _toggle_times(app: App, pause_ms: int, rows: range) -> list[float]:
    """Each toggle makes a configuration that the server has not seen, so that no cache answers it."""
    times = []
    for row in rows:
        app.page.locator(".groups button").nth(row).click()
        app.settle()
        app.page.wait_for_timeout(pause_ms)
        times.append(app.button(TOGGLES[row % len(TOGGLES)]).evaluate(TIME_CLICK))
        assert not app.page.get_by_role("alert").count(), app.page.get_by_role("alert").inner_text()
        app.press("Undo")
        app.settle()
    return times


def _page_rows(app: App, dataset: str, name: str, size: int) -> Iterator[Row]:
    name = f"{name}, size {size}"
    replies: list[Any] = []
    app.page.on("requestfinished", lambda request: replies.append(request))
    app.sign_in("designer")
    app.page.goto("about:blank")
    start = time.perf_counter()
    app.go(f"/datasets/{dataset}/panel?c={quote(json.dumps({'size': size}))}")
    app.page.locator("group-detail .bars").wait_for()
    yield Row("open the explanation page", "browser", name, Cost(time.perf_counter() - start))

    # After a pause the proof is being worked out, and a toggle must not wait for it.
    for feature, pause_ms, rows in [("toggle", 0, range(11)), ("toggle after a pause", 750, range(11, 15))]:
        times = _toggle_times(app, pause_ms, rows)
        note = f"slowest of {len(times)}: {max(times) * 1000:.0f} ms"
        yield Row(feature, "browser", name, Cost(statistics.median(times)), "the budget", TOGGLE_BUDGET, 1, note)

    app.page.locator("proven-share").get_by_text(re.compile("of the best")).wait_for(timeout=120_000)
    app.members.first.click()
    app.press("Show their profile")
    app.settle()
    for tab in TABS:
        yield Row(f"open {tab.lower()}", "browser", name, Cost(app.button(tab).evaluate(TIME_CLICK)))

    sizes = {request: int(request.response().headers.get("content-length", 0)) for request in replies}
    request, largest = max(sizes.items(), key=lambda pair: pair[1])
    of_api = max(size for each, size in sizes.items() if "/api/" in each.url)
    assert of_api > 0
    assert not app.faults, app.faults
    assert largest <= REPLY_BUDGET, f"{request.url} gave {largest:,} bytes"
    note = f"{largest / 1000:.0f} KB of 200 allowed; the largest from the API is {of_api / 1000:.0f} KB"
    yield Row("largest reply to the page", "browser", name, Cost(request.timing["responseEnd"] / 1000), note=note)


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch, "home"), demo=True) as server:
        server.add_user("designer", "designer")
        yelp = server.api().upload(workload_file("yelp"))["id"]
        with chromium() as browser:
            for dataset, name, size in [("demo", "demo", 8), (yelp, "yelp", 8), (yelp, "yelp", 100)]:
                app = App(browser, server.url)
                yield from _page_rows(app, dataset, name, size)
                app.context.close()
