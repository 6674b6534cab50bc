import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from specdrift.model.questions import Answer, Thresholds
from specdrift.reports.formats import render
from tests.reports import results as make

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"),
]


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, BROWSERS)), None)
    if chromium is None:
        pytest.skip("the HTML report's browser tests need `chromium` on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. It must load nothing else and log no error."""
    complaints, pages = [], []

    def open_report(result, **options):
        path = tmp_path / "report.html"
        path.write_text(render("html", result), encoding="utf-8", newline="\r\n")
        page = browser.new_page(**options)
        pages.append(page)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda r: r.url.startswith(path.as_uri()) or complaints.append(r.url))
        page.goto(path.as_uri())
        return page

    yield open_report
    for page in pages:
        page.close()
    assert complaints == []


def shown_ids(page):
    return page.locator(".check:not([hidden]) .what b").all_text_contents()


def row(page, check_id):
    return page.locator(".check", has=page.get_by_text(check_id, exact=True))


def test_drift_comes_first_and_is_open_at_its_code(show):
    page = show(make.mixed())
    assert shown_ids(page)[:2] == ["REQ-AUTH-03", "REQ-AUTH-02"]
    drift = row(page, "REQ-AUTH-03")
    expect(drift.locator(".spec")).to_contain_text("MUST expire after 30 minutes")
    expect(drift.locator(".old")).to_have_text("IDLE_TIMEOUT = timedelta(minutes=30)")
    expect(drift.locator(".new")).to_have_attribute("data-n", "8")
    expect(drift.get_by_text("MAX_SESSIONS = 5")).to_be_visible()


def test_a_passing_check_opens_by_keyboard_shows_its_evidence_and_can_be_linked(show):
    page = show(make.mixed())
    passing = row(page, "REQ-PASS")
    passing.locator("summary").press("Enter")
    passing.get_by_text("src/auth/session.py:1-15").click()
    expect(passing.locator(".code span")).to_have_text(make.SOURCE.splitlines())
    page.reload()
    expect(page.locator(".check[open] .what b")).to_have_text(["REQ-PASS"])


def test_an_answer_is_shown_against_its_threshold(show):
    ceiling = make.check("MAX", thresholds=Thresholds(max_probability=0.3))
    score = Answer.from_distribution("score", "m", (("0", 0.0), ("1", 0.5), ("2", 0.5)))
    choice = Answer.from_distribution("choice", "m", (("hashed", 0.9), ("plain", 0.1)))
    page = show(
        make.result(
            make.judged("NEAR", 0.849),
            make.judged(probability=0.1, check=ceiling, threshold=0.3),
            make.judged("SCORE", answer=score, threshold=1.0),
            make.judged("CHOICE", answer=choice, threshold=None),
        )
    )
    gauges = ["0.849min 0.85", "0.10max 0.30", "1.50min 1.00", "hashed"]
    expect(page.locator(".gauge")).to_have_text(gauges)
    expect(row(page, "SCORE").locator(".fill")).to_have_attribute("width", "75.0%")
    expect(row(page, "SCORE").locator("line")).to_have_attribute("x1", "50.0%")


def test_search_and_filters_narrow_2000_requirements(show):
    verdicts = [
        (make.unsure if number % 100 == 0 else make.judged)()._replace(
            check=make.check(f"REQ-{number:04}", target=f"area{number // 1000}")
        )
        for number in range(2000)
    ]
    result = make.result(*verdicts, sources={make.CODE: make.SOURCE})
    assert render("html", result).count("MAX_SESSIONS") == 1
    page = show(result)
    count = page.locator("output")
    expect(count).to_have_text("2,000 of 2,000")
    page.locator("button", has_text="Inconclusive").click()
    expect(count).to_have_text("20 of 2,000")
    page.locator("select").select_option("area1")
    expect(count).to_have_text("10 of 2,000")
    page.keyboard.press("/")
    page.keyboard.insert_text("session.py req-17")
    assert shown_ids(page) == ["REQ-1700"]
    page.keyboard.insert_text(" absent")
    expect(page.locator("#none")).to_be_visible()


def test_markup_stays_text(show):
    text = "</script><!--<script>\"'><img src=x onerror=alert(1)>&amp;"
    page = show(make.saying(text))
    expect(page.locator(".evidence")).to_contain_text(text)
    assert page.locator("img").count() == 0
    assert shown_ids(page) == [text] * 4


def test_it_reads_without_scripts(show):
    page = show(make.mixed(), java_script_enabled=False)
    expect(page.locator("#filters")).to_be_hidden()
    row(page, "REQ-AUTH-03").locator("summary").click()
    expect(page.get_by_text("timedelta(minutes=60)").first).to_be_visible()


def test_it_follows_the_colour_scheme_and_fits_a_phone(show):
    page = show(make.saying("long" * 100), viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light


def test_an_unjudged_or_failed_run_is_not_headed_as_a_pass(show):
    for result, heading in [
        (make.result(make.unjudged()), "Nothing blocks, but not everything passed"),
        (make.result(errors=(make.OUTAGE,)), "The check is incomplete"),
    ]:
        expect(show(result).locator("h1")).to_have_text(heading)


@pytest.mark.parametrize("has_script", [True, False])
def test_the_checklist_has_what_no_judge_decided_and_can_be_ticked(show, has_script):
    page = show(make.mixed(), java_script_enabled=has_script)
    [item] = page.locator("#checklist li").all()
    expect(item.locator(".spec")).to_contain_text("docs/specs/auth.md:12")
    expect(item.locator(".old")).to_have_text("IDLE_TIMEOUT = timedelta(minutes=30)")
    page.get_by_label("REQ-UNJUDGED still holds").check()
    assert "REQ-UNJUDGED" not in shown_ids(page)


def test_a_change_with_nothing_judged_is_a_checklist_and_a_count(show):
    near, far = make.unjudged("REQ-NEAR"), make.unjudged("REQ-FAR")
    page = show(make.result(near, far, shortlist=make.shortlisted(near)))
    assert page.locator("#checklist b").all_text_contents() == ["REQ-NEAR"]
    expect(page.locator("#unlisted")).to_contain_text("1 unjudged check")
    assert shown_ids(page) == []


def test_the_coverage_page_filters_and_keeps_specs_as_text(browser, repo, tmp_path):
    spec = "- REQ-1: `MAX_RETRIES` MUST be 5.\n- REQ-2: It MUST show `<img src=x>` as it is.\n"
    repo.commit({"specs/shop.md": spec, "shop.py": "MAX_RETRIES = 3\n"})
    path = tmp_path / "coverage.html"
    path.write_text(repo.specdrift("coverage", "--format", "html").stdout, encoding="utf-8")
    page, complaints = browser.new_page(), []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.goto(path.as_uri())
    expect(page.locator("h1")).to_have_text("1 of 2 requirements guarded (50%)")
    expect(row(page, "REQ-1").get_by_text("shop.py:1").first).to_be_visible()
    page.get_by_role("searchbox").fill("img")
    assert shown_ids(page) == ["REQ-2"]
    page.get_by_role("searchbox").fill("")
    page.get_by_role("button", name="Contradicted").click()
    assert shown_ids(page) == ["REQ-1"]
    assert page.locator("img").count() == 0
    page.close()
    assert complaints == []
