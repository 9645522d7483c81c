"""Web and mail addresses, paths and file names, which a translation keeps as they are."""

import re
from functools import lru_cache

from mtqa_plugin.language.placeholders import blank, placeholder_spans

_MAY_HOLD_ADDRESS = re.compile(r"[@\\./:](?:(?<=[@\\])|[/A-Za-z][a-z/])")
_ADDRESS = re.compile(
    r"""(?<![\w.+@/\\-])(?:
          (?:[a-z][a-z0-9+]{1,15}://|www\.|mailto:|about:)[!-~]*[\w/]
        | [\w.+-]{0,64}@[\w.-]*\w
        | (?:[A-Za-z]:\\|\\\\|~?/[A-Za-z.])[\w.-]*(?:[/\\][\w.-]+)+
        | [\w-]+(?:\.[\w-]+)*\.[a-z]{2,4}(?:/[!-~]*[\w/])?(?!\w)(?<![0-9]\.[ap]m)
    )""",
    re.VERBOSE | re.ASCII,
)
# Rarer printf directives, numeric escapes, and network addresses with wildcards.
_NOTATION = re.compile(
    r"(?<!\d)%[-+#0I']*[\d*]*(?:\.[\d*]+)?[hlLjzt]{0,2}[diouxXeEfgGcsp](?![^\W\d])"
    r"|\\(?:[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4})|\b\d{1,3}(?:\.\d{1,3}){0,2}(?:\.\*)+"
)


@lru_cache(maxsize=8)  # Several rules ask for the same segment in turn.
def prose(text: str) -> str:
    """`text` with spaces over its placeholders and addresses, so that offsets stay as they were."""
    spans = placeholder_spans(text)
    if _MAY_HOLD_ADDRESS.search(text):
        spans += [match.span() for match in _ADDRESS.finditer(text)]
    if "%" in text or "\\" in text or "*" in text:
        spans += [match.span() for match in _NOTATION.finditer(text)]
    return blank(text, [*spans, (len(without_script(text)), len(text))] if "|/|" in text else spans)


def without_script(text: str) -> str:
    """KDE lets a translator add a script after "|/|". It repeats the text or sets properties."""
    return text.partition("|/|")[0]
