"""LanguageTool's HTTP protocol, which OmegaT and Okapi call with the source attached."""

from collections.abc import Iterator, Mapping
from functools import cache
from html import escape
from typing import Any

from babel import Locale, localedata, parse_locale
from pydantic import BaseModel, Field

from mtqa_plugin.checks.registry import built_in
from mtqa_plugin.engine.settings import names_of
from mtqa_plugin.engine.workers import DISTRIBUTION, installed_version
from mtqa_plugin.formats.xml.languages import language_code
from mtqa_plugin.language.codes import name_of
from mtqa_plugin.plugins.editor_text import EditorText, Piece, Utf16, pieces_of
from mtqa_plugin.plugins.live import LiveChecker, Refusal
from mtqa_plugin.plugins.underlines import underlines
from mtqa_plugin.reports.labels import describe_kind
from mtqa_plugin.segment import Finding, Segment

API_VERSION = 1
CONTEXT_CHARACTERS = 40
OLDER_CODES = ("iw", "in", "ji", "no", "sh", "tl")  # Java, and so OmegaT, may still use these.


class Annotation(BaseModel):
    text: str = ""
    markup: str = ""
    interpret_as: str = Field("", alias="interpretAs")


class Data(BaseModel):
    """The field `data`, which clients that know their markup send in place of `text`."""

    text: str = ""
    annotation: list[Annotation] = []

    def pieces(self) -> Iterator[Piece]:
        yield from pieces_of(self.text)
        for each in self.annotation:
            yield from [Piece(each.markup, each.interpret_as)] if each.markup else pieces_of(each.text)


def check(live: LiveChecker, fields: Mapping[str, str], user_agent: str = "") -> dict[str, Any]:
    """The reply to /v2/check."""
    if "text" not in fields and "data" not in fields:
        raise Refusal('"text" is missing; send it form-encoded or in the query')
    data = Data(text=fields["text"]) if "text" in fields else Data.model_validate_json(fields["data"])
    source, target = EditorText(pieces_of(fields.get("srctext", ""))), EditorText(data.pieces())
    language = "" if fields.get("language") == "auto" else fields.get("language", "")
    if not (language or live.settings.target_language):
        raise Refusal('give "language" as a code such as sk, or start the server with --target-lang')
    if source.written and not (fields.get("motherTongue") or live.settings.source_language):
        raise Refusal('give the language of "srctext" as "motherTongue", or start with --source-lang')
    languages = fields.get("motherTongue", ""), language
    segment = Segment(
        source.plain, target.plain, *languages, source_tags=source.tags, target_tags=target.tags
    )
    (assessment,) = live.check([segment]).assessments
    marks = underlines(assessment, live.wording) if target.written else []
    # OmegaT shows a message as HTML, where a quoted tag would vanish, or fetch a picture.
    as_html, utf16 = "omegat" in user_agent.lower(), Utf16(target.written)
    matches = [_match(mark, target, utf16, as_html) for mark in marks if _is_wanted(mark.kind, fields)]
    code = assessment.segment.target_language
    named = {"name": name_of(code), "code": code}
    return {
        "software": {
            "name": "mtqa",
            "version": installed_version(DISTRIBUTION),
            "buildDate": "",
            "apiVersion": API_VERSION,
            "premium": False,
            "status": "",
        },
        "warnings": {"incompleteResults": False},
        "language": {**named, "detectedLanguage": {**named, "confidence": 1.0}},
        "matches": sorted(matches, key=lambda match: match["offset"]),
    }


@cache
def languages() -> list[dict[str, str]]:
    """The reply to /v2/languages. OmegaT checks no language that is missing, and sends no missing region."""
    english = Locale("en")
    codes = {(code, "") for code in (*english.languages, *OLDER_CODES) if code.isalpha()}
    codes |= {parse_locale(name)[:2] for name in localedata.locale_identifiers()}  # type: ignore[misc]
    return [
        {
            "name": name_of(code) + (f" ({english.territories.get(region, region)})" if region else ""),
            "code": code,
            "longCode": f"{code}-{region}" if region else code,
        }
        for code, region in sorted({(code, region or "") for code, region in codes})
        if language_code(code)
    ]


def _category(kind: str) -> str:
    return (built_in()[kind].group or kind) if kind in built_in() else kind


def _is_wanted(kind: str, fields: Mapping[str, str]) -> bool:
    """A caller can hide what the server checks. It cannot switch on what the settings leave off."""

    def names(field: str, name: str) -> bool:
        return name.lower() in names_of(fields.get(field, "").lower())

    if fields.get("enabledOnly") in ("true", "yes"):
        return names("enabledRules", kind) or names("enabledCategories", _category(kind))
    return not (names("disabledRules", kind) or names("disabledCategories", _category(kind)))


def _match(mark: Finding, text: EditorText, utf16: Utf16, as_html: bool) -> dict[str, Any]:
    first, last = mark.start or 0, mark.end or 0
    start, end = text.span(first, last) if first < last else (0, len(text.written))
    offset, length = utf16.units(start), utf16.units(end) - utf16.units(start)
    before = max(0, start - CONTEXT_CHARACTERS)
    context = text.written[before : end + CONTEXT_CHARACTERS]
    spares_tags = text.written[start:end] == text.plain[first:last]
    description, category = describe_kind(mark.kind), _category(mark.kind)
    return {
        "message": escape(mark.message, quote=False) if as_html else mark.message,
        "shortMessage": description,
        "offset": offset,
        "length": length,
        "replacements": [{"value": each} for each in mark.replacements if spares_tags],
        "context": {"text": context, "offset": offset - utf16.units(before), "length": length},
        "sentence": context,  # The whole text, for each match, would grow with the square of its length.
        "type": {"typeName": "Other"},
        "rule": {
            "id": mark.kind,
            "description": description,
            "issueType": mark.its_type,
            "category": {"id": category, "name": category},
        },
    }
