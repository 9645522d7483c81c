"""The manual's links lead somewhere, and its Python examples run as they stand."""

import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted(page for folder in (".", "docs", "schemas", "bench") for page in (ROOT / folder).glob("*.md"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_to_a_file_and_its_heading(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize(
    ("page", "written"),
    [
        ("pipelines.md", ["checked/job.xlf", "review.html"]),
        ("formats.md", ["job.csv", "book.tmx", "new.tmx"]),
    ],
)
def test_python_examples_run(page, written, samples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(samples, "sample_files")
    shutil.copy(samples / "job.xlf", ".")
    Path("book.en.txt").write_text("Open the valve. Close it.")
    Path("book.sk.txt").write_text("Otvorte ventil. Zatvorte ho.")
    for example in re.findall("```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL):
        exec(example, {})
    assert all(Path(name).stat().st_size for name in written)
