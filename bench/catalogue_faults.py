"""Faults that break a string at run time, planted in the text of a PO entry without mtqa's parsers."""

import re
from random import Random
from typing import NamedTuple

PRINTF = r"%(?:\d\$|\(\w+\))?[-+#0']*\d*(?:\.\d+)?(?:ll?|z)?[sdiuxfc]"
ANY = rf"(?<!%)(?:{PRINTF}|%[1-9](?![\d$])|\{{\w+\}})"
FORMATTED = r"#,.* (?:c|python|python-brace|kde)-format"
PERCENT = r"#,.* (?:c|python)-format"


class Fault(NamedTuple):
    entries: str  # What an entry must hold before its translation.
    place: str
    change: str


FAULTS = {
    "placeholder lost": Fault(FORMATTED, ANY, ""),
    "placeholder added": Fault(PERCENT, rf"(?<!%){PRINTF}", r"\g<0> %s"),
    "type changed": Fault(PERCENT, rf"(?<!%)(?={PRINTF})(%[^sdiuxfc]*)[diuxf]", r"\1s"),
    "placeholders swapped": Fault(
        PERCENT, r"(?<!%)(%s)([^%\n]*)(%l?[du])|(?<!%)(%l?[du])([^%\n]*)(%s)", r"\3\2\1\6\5\4"
    ),
    "name translated": Fault(FORMATTED, r"(?<=%\()\w+(?=\))|(?<=\{)[a-z]\w*(?=\})", r"\g<0>o"),
    "number changed": Fault(FORMATTED, r"(?<=%)[1-4](?!\d)(?:(?=\$)|(?![\w.]))", "9"),
    "sign turned round": Fault(FORMATTED, r"(?<!%)%([sd1-9])(?![\w$%])", r"\1%"),
    "full-width sign": Fault(FORMATTED, rf"(?={ANY})%", "％"),
    "percent sign not doubled": Fault(PERCENT, "%%", "%"),
    "conversion cut off": Fault(PERCENT, r"(%\(\w+\)|%\d\$)[sd](?=[.,:)\"\\])", r"\1"),
    "plural form missing": Fault("msgid_plural", r'\nmsgstr\[[1-5]\](?:\s".*")+\Z', ""),
    "closing tag lost": Fault(r"<(\w+)[^<>]*>.*</\1>", r"</\w+>", ""),
    "attribute in curly quotes": Fault(r"<\w+ \w+=", r'(<\w+ \w+=)\\"([^"]*)\\"', r"\1“\2”"),
}


def with_fault(kind: str, entry: str, random: Random) -> str | None:
    """In a plural message the fault is in the last form, since the first may spell out its count."""
    fault = FAULTS[kind]
    if not re.search(fault.entries, entry[: entry.index("\nmsgstr")]):
        return None
    places = list(re.compile(fault.place).finditer(entry, entry.rindex("\nmsgstr")))
    if not places:
        return None
    place = random.choice(places)
    new = place.expand(fault.change)
    return entry[: place.start()] + new + entry[place.end() :]
