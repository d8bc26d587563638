"""The report and the front page, in Chromium."""

import json
import re
import shutil

import docx
import pytest
from playwright.sync_api import expect, sync_playwright

from gistline import Dialogue, Turn
from gistline.render import Report, render
from gistline.server.access import Access
from gistline.summary import Evidence, Point, Summary, Topic, TurnCounts

SCRIPT = "<script>alert(1)</script>"
TALK = "Ana: Can you send the contracts?\nRaj: Yes, I'll send the contracts on Friday."

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """Fails its test on a script error, an alert, or anything that the page's policy had to block."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce") as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        yield page
    assert not faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def paste(page, service, text=TALK):
    page.goto(str(service.base_url))
    page.get_by_label("Conversation text").fill(text)
    button(page, "Summarize").click()


def download(page, name):
    button(page, "Download").click()
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return started.value.path()


@pytest.fixture(scope="module")
def long_report(tmp_path_factory):
    turns = tuple(Turn(f"Speaker {n % 3}", f"😀 Well. This is remark {n}. So.", n * 4.0) for n in range(5000))
    points = tuple(
        Point("decision", f"Point {n}.", n == 10, evidence=(Evidence(n, (8, 24 + len(str(n))), None, None, ""),))
        for n in (4900, 10, *range(2000, 2030))
    )
    topics = (Topic("Opening", 0, 2499), Topic("Budget", 2500, 4999))
    summary = Summary("long", "meeting", "en", points, topics, TurnCounts(5000, 0), {})
    path = tmp_path_factory.mktemp("report") / "long.html"
    path.write_bytes(b"".join(render([Report(summary, Dialogue(turns))], "html")))
    return path.as_uri()


def test_a_report_of_5000_turns_works_by_pointer_and_keyboard_and_fetches_nothing(page, long_report):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(long_report)
    lit = page.locator("mark.lit")
    page.locator(".sentence").first.click()
    expect(lit).to_have_text("This is remark 4900.")
    expect(lit).to_be_in_viewport(ratio=1)
    page.keyboard.press("ArrowDown")
    expect(lit).to_have_text("This is remark 10.")
    expect(lit).to_be_in_viewport(ratio=1)
    expect(page.locator(".point.lit")).to_contain_text("Quotation")
    page.locator(".topics a").last.press("Enter")
    expect(page.locator("#c1-turn2500")).to_be_in_viewport()
    page.locator(".track.voice0").click(position={"x": 0, "y": 5})
    expect(page.locator("#c1-turn5")).to_be_in_viewport()
    assert requested == [long_report]


def test_the_report_on_a_phone_in_the_dark_and_on_paper(page, command, examples, tmp_path):
    command(examples / "meeting.vtt", "--engine", "quote", "-o", report := tmp_path / "report.html")
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.goto(report.as_uri())
    (sentence := page.locator(".sentence").last).click()
    expect(sentence).to_be_in_viewport()
    expect(page.locator("mark.lit").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 31)")
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert page.locator(".turns").evaluate("pane => pane.scrollHeight <= pane.clientHeight")


def test_upload_see_evidence_rename_and_download(page, service, quoting, examples):
    summary = quoting.summarize(examples / "meeting.vtt")
    point = summary.points[-1]
    speaker = point.evidence[0].speaker
    page.goto(str(service.base_url))
    page.locator("#file").set_input_files(examples / "meeting.vtt")
    button(page, point.text).click()
    expect(page.locator("mark.lit")).to_have_text([said.text for said in point.evidence])
    expect(page.locator("mark.lit").first).to_be_in_viewport()

    button(page, "Rename speakers").click()
    page.get_by_role("dialog").get_by_label(speaker).fill(SCRIPT)
    button(page, "Save").click()
    expect(page.locator(".sentence").last).to_have_text(point.text.replace(speaker, SCRIPT))
    expect(page.locator(".who", has_text=speaker)).to_have_count(0)

    saved = json.loads(download(page, "JSON").read_bytes())
    assert saved["points"][-1]["evidence"][0]["speaker"] == SCRIPT
    assert any(SCRIPT in paragraph.text for paragraph in docx.Document(str(download(page, "Word"))).paragraphs)
    html = download(page, "Web page").read_text("utf-8")
    assert "&lt;script&gt;alert(1)" in html
    assert SCRIPT not in html


def test_paste_edit_ask_remove_and_undo(page, service):
    paste(page, service)
    (first := page.locator(".sentence").first).click()
    button(page, "Edit").click()
    page.get_by_label("Sentence").fill("Raj sends **them**.")
    page.get_by_label("Due").fill("Monday")
    button(page, "Save").click()
    expect(first).to_have_text("Raj sends **them**.")
    expect(page.locator(".point").first).to_contain_text("Due Monday")
    expect(page.locator(".note")).to_contain_text("edited")

    page.get_by_label("Question").fill("When will Raj send the contracts?")
    button(page, "Ask").click()
    expect(page.locator(".summary h2").last).to_have_text("When will Raj send the contracts?")
    expect(page.locator(".point.lit")).to_contain_text("contracts")
    page.get_by_label("Question").fill("Which giraffe won?")
    button(page, "Ask").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")

    first.click()
    button(page, "Remove").click()
    expect(first).not_to_contain_text("**them**")
    button(page, "Undo").click()
    expect(first).to_contain_text("**them**")


def test_a_dropped_file_shows_progress_and_offers_its_conversations(page, service):
    rows = "".join(json.dumps({"id": id, "dialogue": TALK}) + "\n" for id in ("first", "second"))
    held = []
    page.route("**/v1/read", lambda route: held.append(route))
    page.goto(str(service.base_url))
    files = page.evaluate_handle(
        "rows => { const files = new DataTransfer(); files.items.add(new File([rows], 'two.jsonl')); return files }",
        rows,
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": files})
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.unroute("**/v1/read")
    expect(page.locator(".report h1")).to_have_text("first")
    page.get_by_label("Conversation", exact=True).select_option("second")
    expect(page.locator(".report h1")).to_have_text("second")


def test_the_page_asks_for_the_token_and_names_a_failure(page, serve):
    paste(page, serve(access=Access("sesame")), "%PDF-1.7")
    page.get_by_label("Token", exact=True).fill("sesame")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text(re.compile("it is a PDF"))
