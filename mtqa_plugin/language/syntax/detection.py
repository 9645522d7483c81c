"""The syntaxes of a string: those that its file names, or else those that its source shows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from mtqa_plugin.language.placeholders import blank
from mtqa_plugin.language.syntax import braces, percent
from mtqa_plugin.language.syntax.arguments import Argument, BrokenSyntax, Parser, tokens
from mtqa_plugin.segment import Segment

QT = tokens(r"%L?([1-9]\d?)")
QT_COUNT = tokens(r"%L?(n)")
RUBY_NAME = tokens(r"%\{(\w+)\}")
BY_FLAG: dict[str, tuple[Parser, ...]] = {
    "c-format": (percent.C,),
    "objc-format": (percent.OBJECTIVE_C,),
    "python-format": (percent.PYTHON,),
    "php-format": (percent.PHP,),
    "ruby-format": (RUBY_NAME, percent.RUBY),
    "javascript-format": (percent.JAVASCRIPT,),
    "java-printf-format": (percent.JAVA,),
    "python-brace-format": (braces.PYTHON,),
    "csharp-format": (braces.DOTNET,),
    "java-format": (braces.JAVA,),
    "icu-message-format": (braces.ICU,),
    "qt-format": (QT,),
    "qt-plural-format": (QT_COUNT,),
    "kde-format": (QT,),
    "kde-kuit-format": (QT,),
    "sh-format": (tokens(r"\$(?:\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))"),),
}
# Each of these hides its text from the syntaxes after it.
_NAMED = (
    tokens(r"\{\{((?:PLURAL|GENDER|GRAMMAR):)[^{}]*\}\}", optional=True),  # MediaWiki.
    tokens(r"\{%-?\s*([^\W\d]\w+)[^{}%]*%\}"),  # The statements of Jinja and Liquid.
    tokens(r"<%[=-]\s*([\w.]+)\s*%>"),
    tokens(r"\$t\(([\w.:-]+)[^()]*\)"),  # i18next's use of another message.
    tokens(r"\{\{[-{&]?\s*([$\w][\w.\[\]-]*)\s*(?:[|,:][^{}]*)?\}\}\}?"),  # Mustache, Twig, i18next.
    tokens(r"%(?:\d\$)?#@(\w+)@"),  # Apple's substitutions.
    tokens(r"%(?:\d\$)?(arg)\b"),
    tokens(r"(?<!\d)%(?![A-F][A-F\d]%)([^\W\d][\w.-]*\w)%(?![A-Za-z0-9(@]|%(?!\w+%))"),  # Symfony.
    tokens(r"\$\{([\w.]+)[^{}]*\}|\{(\w+)\}\s?\$(?![{\w])"),  # The sign may be a dollar, and move.
    tokens(r"\$\((\w+)\)"),
    tokens(r"\$([^\W\da-z][^\Wa-z]+)\$"),  # Browser extensions.
)
_ICU = re.compile(
    r"\{\s*[\w.-]+\s*,\s*(?:plural|select|selectordinal|number|date|time|spellout|ordinal)\s*[,}]"
)
_JAVA = re.compile(r"\{\d+\s*,\s*choice|\w''\w|''\{\d")
_FLUENT = re.compile(r"\{\s*(?:\$[A-Za-z]|-[A-Za-z][\w-]*\s*[}(]|[A-Z]+\(\$)")
_QT = re.compile(r"(?<![\d%])%(?:L[1-9]|1(?![\d$.])|[2-9](?![\w$.]))")
_QT_COUNT = re.compile(r"(?<![\d%])%L?n\b")
# Ordinary text has these signs too, so they are read last, and a difference in them is not certain.
_VARIABLE = tokens(r"(?a)(?<![\w$])\$\{?([a-z][a-z_]\w*|[A-Z][A-Z_]{3,}\b)")
_LARAVEL = tokens(r"""(?a)(?<![!#-&)-Z\\-~]):([a-z][a-z_]+|[A-Z][A-Za-z_]+)(?![\w:`])""")
_GUESSED_PRINTF = replace(percent.ANY, guessing=True)


def may_hold_syntax(text: str) -> bool:
    return "%" in text or "{" in text or "$" in text or " :" in text or text[:1] == ":"


def is_doubtful(placeholder: str) -> bool:
    """Whether it may be ordinary text, as ":name" and "$name" may."""
    return bool(re.fullmatch(r"[$:]\w+", placeholder))


def parse(text: str, parsers: Sequence[Parser]) -> Iterator[list[Argument]]:
    """The arguments that each parser finds in what those before it have left."""
    for parser in parsers:
        arguments = parser(text)
        yield arguments
        text = blank(text, [(argument.start, argument.end) for argument in arguments])


def flagged_syntaxes(source: str, flags: Sequence[str]) -> tuple[Parser, ...]:
    """The parsers that the flags name. As in gettext, a flag is ignored if the source does not parse."""
    return tuple(
        parser for flag in flags for parser in BY_FLAG.get(flag, ()) if _accepts(BY_FLAG[flag], source)
    )


@lru_cache(maxsize=16)  # Several checks ask in turn.
def shown_syntaxes(text: str, flags: tuple[str, ...] = ()) -> tuple[Parser, ...]:
    found: list[Parser] = []
    finders = [_named, _in_braces, *([] if "no-c-format" in flags else [_after_percent]), _bare]
    for candidates in finders if may_hold_syntax(text) else ():
        for parser in candidates(text):
            if arguments := parser(text):
                found.append(parser)
                text = blank(text, [(argument.start, argument.end) for argument in arguments])
    return tuple(found)


def syntaxes(segment: Segment) -> tuple[Parser, ...]:
    source, flags = segment.source, segment.flags
    parsers = flagged_syntaxes(source, flags) or shown_syntaxes(source, flags)
    # A translator may need a plural where the source has a plain {name}.
    if braces.ANY in parsers and _ICU.search(segment.target) and _accepts([braces.ICU], source):
        return tuple(braces.ICU if parser is braces.ANY else parser for parser in parsers)
    return parsers


def _named(text: str) -> list[Parser]:
    return list(_NAMED)


def _bare(text: str) -> list[Parser]:
    return [_VARIABLE, _laravel]


def _laravel(text: str) -> list[Argument]:
    """Capitals in the name ask for the same value with capitals."""
    return [each._replace(name=str(each.name).lower()) for each in _LARAVEL(text)]


def _in_braces(text: str) -> list[Parser]:
    if "{" not in text:
        return []
    is_java = _JAVA.search(text) and not re.search(r"\{\s*[^\W\d]|plural|select", text)
    signs: dict[Parser, object] = {
        braces.FLUENT: _FLUENT.search(text),
        braces.JAVA: is_java,
        braces.ICU: _ICU.search(text) or _JAVA.search(text),
    }
    return [parser for parser, sign in signs.items() if sign and _accepts([parser], text)][:1] or [
        RUBY_NAME,
        braces.ANY,
    ]


def _after_percent(text: str) -> list[Parser]:
    if "%" not in text:
        return []
    if percent.is_date_format(text):
        return [percent.date_format]
    directives = _GUESSED_PRINTF(text)
    is_printf = any(not text[start + 1].isdigit() or "$" in text[start:end] for start, end, *_ in directives)
    qt = [parser for parser, sign in ((QT, _QT), (QT_COUNT, _QT_COUNT)) if sign.search(text)]
    if qt and not is_printf:
        return qt
    # Only where each percent sign of the source is syntax must the target's be.
    is_strict = _accepts([percent.ANY], text) and percent.ANY(text) == directives
    return [percent.ANY if is_strict else _GUESSED_PRINTF, *qt]


def _accepts(parsers: Sequence[Parser], text: str) -> bool:
    try:
        list(parse(text, parsers))
    except BrokenSyntax:
        return False
    return True
