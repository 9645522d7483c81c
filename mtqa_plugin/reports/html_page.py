"""A page as one HTML file that holds its data, style and code, and asks the network for nothing."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from importlib.resources import files
from itertools import islice
from pathlib import Path
from string import Template

from mtqa_plugin.language.codes import script_of
from mtqa_plugin.reports.output import to_json

ASSETS = files(__package__) / "page"
SHARED_SCRIPTS = ("dom.js", "text.js", "storage.js")
DATA_PLACE = "<!-- data -->"
ROWS_A_BLOCK = 2000  # Browsers limit the length of one string.
RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}


def page_pieces(
    title: str, body: str, styles: Sequence[str], scripts: Sequence[str], data: Iterable[str]
) -> Iterator[str]:
    """The asset `body` in its frame, with the shared style and scripts, then its own, and `data`."""
    style, script = asset("base.css", *styles), '"use strict";\n' + asset(*SHARED_SCRIPTS, *scripts)
    policy = f"default-src 'none'; style-src {csp_hash(style)}; script-src {csp_hash(script)}"
    page = Template(asset("frame.html")).substitute(
        title=title, body=asset(body), style=style, script=script, policy=policy
    )
    before, after = page.split(DATA_PLACE)
    yield before
    yield from data
    yield after


def asset(*names: str) -> str:
    return "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in names)


def csp_hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def data_element(attribute: str, data: object) -> str:
    # With no "<" left, no text can end the element.
    text = to_json(data).replace("<", "\\u003c")
    return f'<script type="application/json" {attribute}>{text}</script>\n'


def row_elements(rows: Iterator[object]) -> Iterator[str]:
    """What `readRows` in dom.js reads back."""
    while block := list(islice(rows, ROWS_A_BLOCK)):
        yield data_element('class="rows"', block)


def direction_of(language: str) -> str:
    # Left to the browser, an Arabic sentence that opens with a product name would run the wrong way.
    return "rtl" if language and script_of(language) in RIGHT_TO_LEFT_SCRIPTS else "auto"


def short_names(paths: Iterable[Path]) -> dict[Path, str]:
    """Each file's name, with as many of its folders as tell it from the others."""
    names: dict[Path, str] = {}
    left, depth = set(paths), 1
    while left:
        by_end: dict[tuple[str, ...], list[Path]] = {}
        for path in left:
            by_end.setdefault(path.parts[-depth:], []).append(path)
        names |= {alike[0]: Path(*end).as_posix() for end, alike in by_end.items() if len(alike) == 1}
        left, depth = left - names.keys(), depth + 1
    return names
