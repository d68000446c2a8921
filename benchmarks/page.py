"""Compares a list of 2,000 tasks with a short one in Chromium: `python -m benchmarks.page`.

It counts the processor time of the page's main thread, which other programs disturb less than
they do the clock's.
"""

import asyncio
import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tasktalk.app import App
from tasktalk.settings import Settings
from tests.support.person import Person
from tests.support.server import Server

SIZES = (40, 2_000)
ROUNDS = 3

# Each script gives how many times it did its job.
OPEN = """async () => {
    document.querySelector("nav a[href^='#list-']").click();
    await new Promise((done) => setTimeout(done, 1000));
    return 1;
}"""
SCROLL = """async () => {
    const panel = document.querySelector(".task-panel");
    for (let frame = 0; frame < 60; frame += 1) {
        const isAtEnd = panel.scrollTop + panel.clientHeight >= panel.scrollHeight - 1;
        panel.scrollTop = isAtEnd ? 0 : panel.scrollTop + 100;
        await new Promise(requestAnimationFrame);
    }
    panel.scrollTop = 0;
    return 60;
}"""
TICK = """async () => {
    const boxes = [...document.querySelectorAll(".task input")].slice(0, 4);
    for (const box of boxes) {
        box.click();
        await new Promise((done) => setTimeout(done, 600));
    }
    return boxes.length;
}"""
MEASURES = {"Opening the list": OPEN, "A frame of scrolling": SCROLL, "A tick": TICK}


def bytes_loaded(page: Page) -> int:
    """All that the page has been sent so far, headers included."""
    return int(
        page.evaluate("""() => ["navigation", "resource"]
            .flatMap((kind) => performance.getEntriesByType(kind))
            .reduce((sum, entry) => sum + entry.transferSize, 0)""")
    )


class Tab:
    def __init__(self, browser: Browser, link: str) -> None:
        self.page = browser.new_context(service_workers="block").new_page()
        self.page.goto(link)
        self.page.get_by_text("Nothing is due today.").wait_for()
        self._devtools = self.page.context.new_cdp_session(self.page)
        self._devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def one_round(self) -> dict[str, float]:
        self.page.evaluate("location.hash = 'today'")
        self.page.wait_for_timeout(500)
        return {name: self._cost_ms(script) for name, script in MEASURES.items()}

    def _cost_ms(self, script: str) -> float:
        before = self._busy_ms()
        times = int(self.page.evaluate(script))
        return (self._busy_ms() - before) / times

    def _busy_ms(self) -> float:
        metrics = self._devtools.send("Performance.getMetrics")["metrics"]
        return next(1000 * float(m["value"]) for m in metrics if m["name"] == "TaskDuration")


async def fill(data_dir: Path) -> None:
    async with App(Settings(data_dir=data_dir, speech=False)) as app:
        for size in SIZES:
            person = await Person.join(app, f"with-{size}")
            await person.has(*(f"Task number {number}" for number in range(size)))


def report(tabs: list[Tab]) -> None:
    print(f"Sent until the tasks show: {bytes_loaded(tabs[0].page) / 1000:.0f} KB")
    rounds = [[tab.one_round() for tab in tabs] for _ in range(ROUNDS)]
    print(f"| | {SIZES[0]} tasks | {SIZES[1]:,} tasks | Ratio |")
    for name in MEASURES:
        short, long = (statistics.median(each[side][name] for each in rounds) for side in (0, 1))
        print(f"| {name} | {short:.1f} ms | {long:.1f} ms | {long / short:.1f} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(fill(Path(folder) / "data"))
        with (
            Server(Path(folder), TASKTALK_SPEECH="false") as server,
            sync_playwright() as playwright,
            playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
        ):
            report([Tab(browser, server.quick_link(f"with-{size}")) for size in SIZES])


if __name__ == "__main__":
    main()
