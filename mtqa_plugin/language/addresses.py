"""Web and mail addresses, paths and file names, which are copied and not translated."""

import re

_HINT = re.compile(r"\w[.@\\]\w|://|(?:^|\s)~?/\w")
_ADDRESS = re.compile(
    r"""
      ^\W*(?:[a-z][a-z0-9+.-]*://|www\.|[A-Za-z]:\\|~?/[\w.-]+/)
    | \w@[\w-]+\.\w
    | \w\.(?:com|org|net|gov|edu|io|eu|info|html?|php|xml|json|txt|pdf|docx?|xlsx?|csv|exe|dll|png|jpe?g|zip
          |ini|cfg|conf|log|js|py)\b
    """,
    re.VERBOSE | re.ASCII,
)
_RUN = re.compile(r"[!-~]{5,}")


def address_spans(text: str) -> list[tuple[int, int]]:
    """Where the addresses are, each with any punctuation that touches it."""
    if not _HINT.search(text):
        return []
    return [run.span() for run in _RUN.finditer(text) if _ADDRESS.search(run[0])]
