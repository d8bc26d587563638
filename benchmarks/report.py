"""What the HTML report costs the browser's main thread, in CPU time, as the conversation grows.

python benchmarks/report.py [TURNS...]
"""

import shutil
import sys
import tempfile
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from gistline import Dialogue, Summarizer, read
from gistline.render import Report, render

MEETING = Path(__file__).parent.parent / "examples" / "meeting.vtt"
STEPS = 20
AFTER_A_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def measure(page: Page, report: Path) -> None:
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        page.evaluate(AFTER_A_FRAME)
        return next(
            row["value"] for row in devtools.send("Performance.getMetrics")["metrics"] if row["name"] == "TaskDuration"
        )

    def cost(step: str) -> float:
        before = busy()
        for number in range(STEPS):
            page.evaluate(f"n => {{ {step}; return {AFTER_A_FRAME} }}", number)
        return (busy() - before) / STEPS * 1000

    page.goto(report.as_uri(), timeout=0)
    opening = busy()
    click = cost("const all = document.querySelectorAll('.sentence'); all[n * 7 % all.length].click()")
    scroll = cost("document.querySelector('.turns').scrollBy(0, 200)")
    print(f"  opening {opening:.2f} s, a click {click:.0f} ms, a step of scrolling {scroll:.0f} ms")


def main() -> None:
    (meeting,) = read(MEETING)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in map(int, sys.argv[1:] or (500, 5000)):
            turns = (replace(turn, start=n * 8) for n, turn in zip(range(size), cycle(meeting.turns)))
            dialogue = Dialogue(tuple(turns))
            report = Report(Summarizer(engine="quote").summarize(dialogue), dialogue)
            began = time.process_time()
            written = (path := Path(folder, "report.html")).write_bytes(b"".join(render([report], "html")))
            print(f"{size} turns: {written / 1e6:.1f} MB, written in {time.process_time() - began:.2f} s")
            measure(browser.new_page(reduced_motion="reduce"), path)


if __name__ == "__main__":
    main()
