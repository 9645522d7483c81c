from mtqa_plugin import compare_files
from tests.job_files import WRONG_NUMBER, write_job


def test_the_page_shows_and_filters_the_changes(tmp_path, browser):
    markup = "</script><b>Stop</b>"
    raw = write_job(tmp_path / "raw.xlf", [WRONG_NUMBER, ("Wait.", "Počkajte."), ("Stop", "Stoj")])
    edits = [(WRONG_NUMBER[0], "Najvyšší tlak je 10 barov."), ("Wait.", "Počkajte."), ("Stop", markup)]
    report = tmp_path / "changes.html"
    compare_files(raw, write_job(tmp_path / "edited.xlf", edits), report=report, model="none", workers=1)
    page = browser.new_page()
    page.goto(report.as_uri())
    assert page.locator("#segments del").all_text_contents() == ["16", "Stoj"]
    assert page.locator("#segments ins").all_text_contents() == ["10", markup]
    page.select_option("#show", "missed")
    assert page.locator("#segments del").all_text_contents() == ["Stoj"]
    page.get_by_role("button", name="Untouched").click()
    assert page.locator("#segments .text").all_text_contents() == ["Wait.", "Počkajte."]
    page.click("#clear")
    page.fill("#search", "najvyssi")
    assert page.locator("#segments mark").all_text_contents() == ["Najvyšší"]
