"""Times a list of 2,000 tasks against a short one in Chromium: `python -m benchmarks.page`."""

import shutil
import statistics
import tempfile
from pathlib import Path

import httpx
from playwright.sync_api import Browser, Page, sync_playwright

from tests.support.server import Server

SIZES = (40, 2_000)
ROUNDS = 3

# Each gives a list of milliseconds. A timer set in a frame's callback fires once it is painted.
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
OPEN = f"""async () => {{
    location.hash = "today";
    await {PAINTED}; await {PAINTED};
    const start = performance.now();
    document.querySelector("nav a[href^='#list-']").click();
    while (!document.querySelector(".task")) await {PAINTED};
    await {PAINTED};
    return [performance.now() - start];
}}"""
SCROLL = """async () => {
    const panel = document.querySelector(".task-panel");
    const frames = [];
    let last = await new Promise(requestAnimationFrame);
    for (let frame = 0; frame < 120; frame += 1) {
        const isAtEnd = panel.scrollTop + panel.clientHeight >= panel.scrollHeight - 1;
        panel.scrollTop = isAtEnd ? 0 : panel.scrollTop + 100;
        const now = await new Promise(requestAnimationFrame);
        frames.push(now - last);
        last = now;
    }
    panel.scrollTop = 0;
    return frames;
}"""
TICK = f"""async () => {{
    const times = [];
    for (const box of [...document.querySelectorAll(".task input:not(:checked)")].slice(0, 5)) {{
        await new Promise((done) => setTimeout(done, 200));
        await {PAINTED};
        const start = performance.now();
        box.click();
        await {PAINTED};
        times.push(performance.now() - start);
    }}
    return times;
}}"""
MEASURES = {"Opening the list": OPEN, "A frame while scrolling": SCROLL, "Tick to paint": TICK}


def bytes_loaded(page: Page) -> int:
    """All that the page has been sent so far, headers included."""
    return int(
        page.evaluate("""() => ["navigation", "resource"]
            .flatMap((kind) => performance.getEntriesByType(kind))
            .reduce((sum, entry) => sum + entry.transferSize, 0)""")
    )


def open_page(browser: Browser, server: Server, size: int) -> Page:
    user = f"with-{size}"
    headers = {"Authorization": f"Bearer {server.token(user)}"}
    with httpx.Client(base_url=server.url, headers=headers, trust_env=False) as client:
        for number in range(size):
            task = {"title": f"Task number {number}", "notes": None if number % 3 else "A note"}
            client.post(f"/api/{user}/tasks", json=task).raise_for_status()
    page = browser.new_context(service_workers="block").new_page()
    page.goto(server.quick_link(user))
    page.get_by_text("Nothing is due today.").wait_for()
    return page


def report(pages: list[Page]) -> None:
    times: dict[str, list[list[float]]] = {name: [[] for _ in pages] for name in MEASURES}
    for _ in range(ROUNDS):
        for index, page in enumerate(pages):
            for name, script in MEASURES.items():
                times[name][index] += page.evaluate(script)
    print(f"| Median (95th percentile) | {SIZES[0]} tasks | {SIZES[1]:,} tasks | Ratio |")
    for name, samples in times.items():
        short, long = map(statistics.median, samples)
        slow = [statistics.quantiles(each, n=20, method="inclusive")[-1] for each in samples]
        cells = f"{short:.0f} ({slow[0]:.0f}) ms | {long:.0f} ({slow[1]:.0f}) ms"
        print(f"| {name} | {cells} | {long / short:.1f} |")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), TASKTALK_SPEECH="false") as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        pages = [open_page(browser, server, size) for size in SIZES]
        print(f"Sent until the tasks show: {bytes_loaded(pages[0]) / 1000:.0f} KB")
        report(pages)


if __name__ == "__main__":
    main()
