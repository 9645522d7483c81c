import pytest

from tests.plugins.serving import serving

pytest.importorskip("playwright")
from playwright.sync_api import expect

from tests.reports.browser import CHROMIUM, chromium

TOKEN = "a-secret-of-some-length"


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_page_gives_the_addresses_and_checks_what_is_typed(samples):
    with serving(TOKEN, termbase=samples / "terms.tbx") as server, chromium() as browser:
        page, problems = browser.new_page(), []
        page.on("console", lambda message: problems.append(message.text))
        page.goto(f"{server.address}/{TOKEN}")
        expect(page.locator("code").first).to_have_text(f"{server.address}/{TOKEN}/v2/check")
        expect(page.locator("mark")).to_have_text("16 barov", timeout=30_000)
        page.fill("[name=srctext]", "😀 <b>Close</b> the door.")
        page.fill("[name=text]", "😀 <b>Zatvorte</b>  dvere.")
        expect(page.locator("#marked")).to_contain_text("<b>Zatvorte</b>")
        page.click("#messages button")
        expect(page.locator("#messages")).to_have_text("Nothing found.")
        assert page.input_value("[name=text]") == "😀 <b>Zatvorte</b> dvere."
    assert problems == []
