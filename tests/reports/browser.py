"""Headless Chromium for the review page. `python -m tests.reports.browser` retakes the README's picture."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
ROOT = Path(__file__).parents[2]


@contextmanager
def chromium():
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS) as it,
    ):
        yield it


def printed(page):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    done = subprocess.run(["pdftotext", "-", "-"], input=page.pdf(), capture_output=True, check=True)
    return " ".join(done.stdout.decode().split())


def take_screenshot():
    from mtqa_plugin import check_file

    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        report = Path(folder, "review.html")
        check_file(ROOT / "sample_files/job.xlf", termbase=ROOT / "sample_files/terms.tbx", report=[report])
        page = browser.new_page(viewport={"width": 1280, "height": 1180})
        page.goto(report.as_uri())
        page.screenshot(path=ROOT / "docs/images/review.png")


if __name__ == "__main__":
    take_screenshot()
