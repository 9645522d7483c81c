"""The printf family, and strftime."""

import re
from dataclasses import dataclass
from functools import cached_property

from mtqa_plugin.language.syntax.arguments import Argument, BrokenSyntax

INTEGER = "integer"
_C_TYPES = {"di": INTEGER, "ouxX": f"unsigned {INTEGER}", "eEfFgGaA": "float", "m": ""}
_SIZES = {"q": "ll", "L": "ll", "Z": "z"}


@dataclass(frozen=True)
class Printf:
    """A dialect. A conversion that `types` does not list is a type of its own, and "" takes no value."""

    flags: str
    conversions: str
    types: tuple[tuple[str, str], ...]
    sized: bool = False  # Whether `%ld` differs from `%d`.
    mixes: bool = False  # Whether `%s` may stand beside `%1$s`.
    gaps: bool = True  # Whether `%2$s` may come without a first argument.
    guessing: bool = False  # The percent signs of ordinary text are passed over.

    @cached_property
    def _directive(self) -> re.Pattern[str]:
        sizes = "hh?|ll?|[LqjzZt]" if self.sized else "[lL]"
        return re.compile(
            rf"""%(?: %
              | (?:(?P<number>[1-9]\d?)\$ | \((?P<key>[^()]*)\) | <(?!PRI)(?P<label>\w+)>)?
                (?P<flags>[{re.escape(self.flags)}]*) (?P<width>\*(?:\d\d?\$)?|[1-9]\d*)?
                (?:\.(?P<precision>\*(?:\d\d?\$)?|\d*))?
                (?: (?P<size>{sizes})?(?P<conversion>{self.conversions})
                  | <PRI(?P<macro>[diouxX])(?P<bits>\w+)> )
            )?""",
            re.VERBOSE | re.ASCII,
        )

    def __call__(self, text: str) -> list[Argument]:
        arguments: list[Argument] = []
        styles = set()
        taken = end = 0
        for found in self._directive.finditer(text):
            conversion = found["conversion"] or found["macro"]
            if self.guessing and (not conversion or _is_percentage(found, end)):
                continue
            start, end = found.span()
            if found[0] == "%":
                raise BrokenSyntax(start, min(end + 1, len(text)))
            if not conversion or not (kind := self._type(conversion, found["size"] or found["bits"] or "")):
                continue
            stars = [
                (part[1:-1], INTEGER) for part in found.group("width", "precision") if part and "*" in part
            ]
            key = found["key"] or found["label"]
            for number, its_type in [*stars, (found["number"], kind)]:
                if "<" in found["flags"] and arguments:  # Java's way to use the last value again.
                    continue
                taken += not (number or key)
                styles.add("key" if key else bool(number))
                arguments.append(Argument(start, end, key or int(number or taken), its_type))
            if len(styles) > 1 and not (self.mixes or self.guessing):
                raise BrokenSyntax(start, end)
        last = max(arguments, key=lambda each: str(each.name).zfill(3), default=None)
        if not self.gaps and last and last.name != len({each.name for each in arguments}):
            raise BrokenSyntax(last.start, last.end)
        return arguments

    def _type(self, conversion: str, size: str) -> str:
        kind = next((kind for letters, kind in self.types if conversion[0] in letters), conversion)
        matters = self.sized and kind and not (kind == "float" and size == "l")
        return f"{_SIZES.get(size, size)} {kind}" if matters and size else kind


def _is_percentage(found: re.Match[str], last_end: int) -> bool:
    """Whether the sign is no directive: a percentage as in "100%ige", or an escape in an address."""
    text, start = found.string, found.start()
    if start > last_end and text[start - 1].isdigit():
        return True
    is_escape = re.compile("%[0-9A-F]{2}").match(text, start)
    return bool(is_escape) and "/" in text[max(0, start - 200) : start].rpartition(" ")[2]


C = Printf("-+ #0'I", "[diouxXeEfFgGaAcCsSpnm]", tuple(_C_TYPES.items()), sized=True, gaps=False)
OBJECTIVE_C = Printf(C.flags, "[diouxXeEfFgGaAcCsSpnm@]", C.types, sized=True)
PYTHON = Printf("-+ #0", "[diouxXeEfFgGcsra]", (("diouxX", INTEGER), ("eEfFgG", "float"), ("sra", "s")))
_SCRIPT_TYPES = (("bBdiouxX", INTEGER), ("eEfFgGaA", "float"))
PHP = Printf("-+ 0'", "[bcdeEfFgGosuxX]", _SCRIPT_TYPES, mixes=True)
RUBY = Printf("-+ #0", "[bBdiouxXeEfgGaAcps]", _SCRIPT_TYPES)
JAVASCRIPT = Printf("-+ 0I", "[bcdfjosxX]", _SCRIPT_TYPES)
JAVA = Printf(
    "-#+ 0,(<",
    "[tT][A-Za-z]|[bBhHsScCdoxXeEfgGaAn]",
    (("bBhHsS", "s"), ("doxX", INTEGER), ("eEfgGaA", "float"), ("cC", "c"), ("tT", "date"), ("n", "")),
    mixes=True,
)
# For a string that does not name its dialect. In Java `%n` is a line break, and in Qt the count.
ANY = Printf(
    "-+#0'I,",
    "[diouxXeEfFgGcCsSpnmr@]",
    (("di", INTEGER), ("ouxX", f"unsigned {INTEGER}"), ("eEfFgG", "float"), ("mn", ""), ("sr", "s")),
    sized=True,
)

_DATE_FIELD = re.compile(
    r"%(?:%|[-_0^#]?\d?[EO]?(?P<field>[aAbBcCdDeFgGhHIjklmMnpPrRsStTuUVwWxXyYzZfN+])|:+z)?"
)
_WITH_MINUTE = frozenset("MRTXrc")
# Letters that mean something to strftime alone. With a letter behind them, they start a word.
_DATE_SIGN = re.compile(
    r"(?<![\d%])%[-_0^]?[EO]?[aAbBHIklMRTyYzZ](?![A-Za-z@])|%-?m[-./]%-?[de]|%-?[de][-./]%-?m"
)


def is_date_format(text: str) -> bool:
    return bool(_DATE_SIGN.search(text)) and all(
        found[0] not in ("%", "%s") for found in _DATE_FIELD.finditer(text)
    )


def date_format(text: str) -> list[Argument]:
    """The fields of a strftime format. They share one name, since each locale picks its own.

    Only the minute, whose `%M` is easily taken for the month, has a name of its own as well.
    """
    fields = [found for found in _DATE_FIELD.finditer(text) if found[0] != "%%"]
    for found in fields:
        if found[0] == "%":
            raise BrokenSyntax(found.start(), min(found.end() + 1, len(text)))
    minutes = [
        Argument(*found.span(), "minute", optional=found["field"] != "M")
        for found in fields
        if found["field"] in _WITH_MINUTE
    ]
    return [Argument(*found.span(), "date") for found in fields] + minutes
