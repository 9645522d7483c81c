import pytest
from playwright.sync_api import expect

from mtqa_plugin.reports.results import RunResult
from mtqa_plugin.segment import Finding
from tests.reports.runs import AWKWARD, awkward_job, run_of, scored, small_job


@pytest.fixture
def open_page(browser, report):
    """Opens a run's page, and fails the test on any script error, blocked resource or request."""
    troubles = []
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.on("pageerror", troubles.append)
        page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
        page.on(
            "request", lambda request: request.url.endswith("report.html") or troubles.append(request.url)
        )

        def show(run):
            page.goto(report(".html", run).as_uri())
            return page

        yield show
    assert troubles == []


def ids(page):
    return "".join(page.locator(".place > :first-child").all_text_contents())


def figures(page):
    return page.text_content("#words-left"), page.text_content("#errors-below")


def test_sorting_and_filtering(open_page):
    page = open_page(small_job())
    assert ids(page) == "62341"
    for order, expected in {"risk": "42316", "safest": "61324", "document": "12346"}.items():
        page.select_option("#sort", order)
        assert ids(page) == expected
    for button, expected in {
        "[data-value=number]": "2",
        ".category:has-text('Agreement')": "4",
        ".column >> nth=2": "3",
    }.items():
        page.click(button)
        assert ids(page) == expected
        assert page.get_attribute(button, "aria-pressed") == "true"
        page.click("#clear")
    page.fill("#search", "CERPADLO")
    assert ids(page) == "4"
    page.fill("#search", "nowhere")
    assert page.is_visible("#nothing")


def test_marks_fall_on_the_right_words_and_differ_in_more_than_colour(open_page):
    page = open_page(small_job())
    assert page.locator(".source mark").all_text_contents() == ["10", "valve"]
    assert page.locator(".target mark").all_text_contents() == ["16", "klapku", "bol odoslaný"]
    expect(page.locator(".target .finding").first).to_have_css("text-decoration-style", "solid")
    expect(page.locator(".target .suspect")).to_have_css("text-decoration-style", "wavy")


def test_guesses_are_shown_unless_the_segment_must_be_redone(open_page):
    copied = Finding("untranslated", "critical", "the text is not translated", reason="untranslated")
    doubted = scored("1", risk=0.8, flagged=True, doubted=("lexical", "compound"))
    page = open_page(
        run_of(doubted, scored("2", findings=(copied,), doubted=("modality",)), uncalibrated=["compound"])
    )
    assert page.locator(".badge.suspect").all_text_contents() == ["Meaning, wording 20%", "Clause links?"]


def test_the_slider_trades_words_against_errors(open_page):
    page = open_page(small_job())
    assert figures(page) == ("10", "0.1")
    assert page.text_content(".cut + .segment .place") == "1"
    page.press("#line", "ArrowLeft")
    assert figures(page) == ("6", "0.9")
    page.press("#line", "Home")
    assert figures(page) == ("0", "1.4")
    assert "leaves out 4 flagged segments and 3 findings" in page.text_content("#reading-summary")
    page.press("#line", "End")
    assert figures(page) == ("12", "0.0")
    page.click("#line")
    page.select_option("#show", "above")
    assert ids(page) == "623"


def test_a_review_by_keyboard_survives_a_reload_but_not_new_text(open_page):
    page = open_page(small_job())
    for key in ("j", "ArrowDown", "x", "Enter", "l"):
        page.keyboard.press(key)
    assert "20% (18–22%)" in page.text_content(":focus .probabilities")
    assert figures(page) == ("3", "0.9")
    page.keyboard.type("/jk")
    assert page.input_value("#search") == "jk"
    page.keyboard.press("Escape")
    assert ids(page) == "62341"
    page.reload()
    assert page.text_content(".done .place") == "2"
    assert open_page(run_of(scored("1"), scored("2"))).locator(".done").count() == 0


def test_dark_mode_follows_the_system_until_it_is_chosen(open_page):
    page = open_page(small_job())
    page.emulate_media(color_scheme="dark")
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.click("#theme")
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_each_language_has_its_direction_and_its_own_figures(open_page):
    arabic = scored("a", target="Firefox متصفح سريع", language="ar", flagged=True)
    page = open_page(run_of(scored("s", flagged=True), arabic))
    expect(page.locator("[lang=ar]")).to_have_css("direction", "rtl")
    expect(page.locator("[lang=sk]")).to_have_css("direction", "ltr")
    page.select_option("#part", label="job.xlf (en to ar)")
    assert (ids(page), figures(page)) == ("a", ("3", "0.0"))


def test_users_text_stays_text(open_page):
    page = open_page(awkward_job())
    page.click(".risk")
    assert page.text_content(".target") == AWKWARD
    assert page.locator("#injected").count() == 0


def test_a_run_with_no_segment_still_opens(open_page):
    page = open_page(RunResult([]))
    assert page.is_visible("#nothing")
    assert figures(page) == ("0", "0.0")


def test_a_long_job_builds_rows_only_as_they_are_reached(open_page):
    page = open_page(run_of(*(scored(str(n), target=f"Veta {n}.", risk=n / 5000) for n in range(5000))))
    assert page.locator(".segment").count() == 60
    page.locator(".segment").last.scroll_into_view_if_needed()
    expect(page.locator(".segment")).to_have_count(120)
    page.fill("#search", "veta 17.")
    assert ids(page) == "17"


def test_without_storage_the_page_works_and_says_what_is_lost(open_page):
    page = open_page(small_job())
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error() }})")
    page.reload()
    assert page.is_visible("#no-storage")
    page.keyboard.type("jjx")
    assert page.text_content(".done .place") == "2"


def test_dark_mode_prints_dark_on_white_with_its_bars(open_page):
    page = open_page(small_job())
    page.click("#theme")
    page.emulate_media(media="print")
    expect(page.locator(".target").last).to_have_css("color", "rgb(0, 0, 0)")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator(".bar > span").first).to_have_css("print-color-adjust", "exact")
