"""How the placeholders of a target differ from those of its source."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from mtqa_plugin.language.placeholders import blank
from mtqa_plugin.language.syntax import braces, percent
from mtqa_plugin.language.syntax.arguments import Argument, BrokenSyntax, Parser
from mtqa_plugin.language.syntax.detection import flagged_syntaxes, parse, shown_syntaxes, syntaxes
from mtqa_plugin.segment import Segment

# What is a placeholder even where the source has none of its syntax.
_UNMISTAKABLE = re.compile(r"%(?:\d\$)?l*[sd@](?![^\W\d])|%\(|\{\d\}|\{\{|[$%]\{|%\w\w+%")
_DOUBLED_BRACE = re.compile(r"\{\{|\}\}")
_DOUBLED_FIELD = re.compile(r"\{\{\w*\}\}?|\{\w*\}\}")
_WORD_FOLLOWS = re.compile(r"(?:</\w+>)? \w")
_COUNT_NAME = re.compile(r"(?i)^n$|count|num|total|limit")


def changed_arguments(
    segment: Segment, parsers: Sequence[Parser], spare: str | int | None
) -> tuple[list[Argument], list[Argument]]:
    """Those of the source alone and those of the target alone. It raises BrokenSyntax for the target."""
    if not parsers:
        return [], _unmistakable(segment)
    doubled = braces.ANY in parsers and _DOUBLED_FIELD.search(segment.target)
    if doubled and not _DOUBLED_BRACE.search(segment.source):
        raise BrokenSyntax(*doubled.span())
    missing, added = [], []
    in_target = list(parse(segment.target, parsers))
    for source, target in zip(parse(segment.source, parsers), in_target, strict=True):
        if all(argument.name != spare for argument in target):
            source = [argument for argument in source if argument.name != spare]
        missing += _lacking(source, target)
        added += _lacking(target, source)
    added = [each for each in added if not _is_percentage(segment, each)]
    if missing and added:
        return missing, added
    if not (missing or added or flagged_syntaxes(segment.source, segment.flags)):
        rest = blank(segment.target, [each[:2] for found in in_target for each in found])
        added = _unmistakable(replace(segment, target=rest)) if _UNMISTAKABLE.search(rest) else []
    return [each for each in missing if not each.optional], [each for each in added if not each.optional]


def are_reordered(missing: Sequence[Argument], added: Sequence[Argument]) -> bool:
    return bool(added) and not unshifted(missing, added) and not unshifted(added, missing)


def unshifted(arguments: Sequence[Argument], others: Sequence[Argument]) -> list[Argument]:
    """One `%s` that is lost shifts those behind it, which are not to blame."""
    shifted = Counter(each.type for each in others if isinstance(each.name, int))
    blamed = []
    for argument in arguments:
        if isinstance(argument.name, int) and shifted[argument.type]:
            shifted[argument.type] -= 1
        else:
            blamed.append(argument)
    return list({(each.start, each.end): each for each in blamed}.values())  # `%*d` takes two values.


def count_arguments(segment: Segment, singular: str) -> list[Argument]:
    """The arguments of a plural source that may be its count, which a form could do without."""
    parsers = syntaxes(segment)
    arguments = [each for found in parse(segment.source, parsers) for each in found]
    if percent.PYTHON in parsers and any(isinstance(each.name, int) for each in arguments):
        return []  # Python raises an error for a value that no `%s` takes.
    spelled = []
    with suppress(BrokenSyntax):
        names = {each.name for found in parse(singular, parsers) for each in found}
        spelled = [each for each in arguments if singular and each.name not in names]
    counting = [
        each for each in arguments if percent.INTEGER in each.type or _COUNT_NAME.search(str(each.name))
    ]
    before_words = [each for each in arguments if _WORD_FOLLOWS.match(segment.source, each.end)]
    return (spelled + counting or before_words)[:9]


def _lacking(arguments: Sequence[Argument], others: Sequence[Argument]) -> list[Argument]:
    """Each once, as a required one if it stands as both."""
    theirs = {(each.name, each.type) for each in others}
    lacking: dict[tuple[str | int, str], Argument] = {}
    for each in sorted(arguments, key=lambda argument: argument.optional):
        if (each.name, each.type) not in theirs:
            lacking.setdefault((each.name, each.type), each)
    return list(lacking.values())


def _is_percentage(segment: Segment, added: Argument) -> bool:
    """Turkish writes 5% as %5, which is also Qt's fifth argument."""
    digits = segment.target[added.start + 1 : added.end]
    return digits.isdigit() and bool(re.search(rf"(?<![\d%]){digits}\s?(%|per)", segment.source))


def _unmistakable(segment: Segment) -> list[Argument]:
    target = segment.target
    found = (each for found in parse(target, shown_syntaxes(target, segment.flags)) for each in found)
    new = [each for each in found if not (each.optional or target[each.start : each.end] in segment.source)]
    return _lacking([each for each in new if _UNMISTAKABLE.match(target, each.start)], [])
