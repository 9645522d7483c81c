from contextlib import ExitStack

import pytest

from mtqa_plugin.reports import write_report
from tests.reports.browser import CHROMIUM, chromium
from tests.reports.firefox import FIREFOX, firefox


@pytest.fixture
def report(tmp_path):
    def write(suffix, run):
        path = tmp_path / f"report{suffix}"
        write_report(path, run)
        return path

    return write


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH, or its path in CHROMIUM")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def second_browser():
    if not FIREFOX:
        pytest.skip("needs firefox on PATH, or its path in FIREFOX")
    with firefox() as browser:
        yield browser


@pytest.fixture(params=["chromium", "firefox"])
def new_tab(request):
    """Opens tabs that share their storage, and fails the test on a script error."""
    with ExitStack() as stack:
        if request.param == "chromium":
            tabs = stack.enter_context(request.getfixturevalue("browser").new_context(offline=True))
            errors = []
            tabs.on("weberror", lambda event: errors.append(event.error))
        else:
            tabs = stack.enter_context(request.getfixturevalue("second_browser").new_context())
            errors = tabs.errors
        yield tabs.new_page
    assert errors == []
