"""Our own route: a batch of segments in, the JSON report's segments out, and its OpenAPI description."""

import json
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from mtqa_plugin.engine.workers import DISTRIBUTION, installed_version
from mtqa_plugin.limits import MAX_REQUEST_BYTES, MAX_REQUEST_SEGMENTS, MAX_REQUESTS_AT_ONCE, MEBIBYTE
from mtqa_plugin.plugins.editor_text import Kind, Utf16
from mtqa_plugin.plugins.live import LiveChecker, Refusal
from mtqa_plugin.reports.json_report import FORMAT_VERSION, segment_record
from mtqa_plugin.segment import Origin, Segment, State, Tag

PATH = "/api/check"
REFUSALS = {
    "400": "The request is not valid.",
    "401": "The token is missing or wrong.",
    "403": "The request came from another site's page, or names another host.",
    "408": "The body did not arrive in time.",
    "413": f"The request has over {MAX_REQUEST_BYTES // MEBIBYTE} MiB.",
    "500": "The server failed on this request, and goes on.",
    "503": f"{MAX_REQUESTS_AT_ONCE} requests are under way, or a termbase or model cannot be read just now.",
}


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class InlineTag(Strict):
    position: Annotated[int, Field(ge=0, description="Its offset in the plain text.")]
    kind: Kind
    key: Annotated[str, Field(description="Equal on both sides, and for the two ends of a pair.")]
    code: Annotated[str, Field(description="What it stands for, such as <b>.")] = ""


class SegmentToCheck(Strict):
    id: Annotated[str, Field(description="Its number in the batch, if empty.")] = ""
    source: Annotated[str, Field(description="Without it, only the checks that need none run.")] = ""
    target: Annotated[str, Field(description="Plain text, without inline tags, as the source is.")]
    reference: str | None = None
    source_tags: list[InlineTag] = []
    target_tags: list[InlineTag] = []
    state: State = "unknown"
    origin: Origin = "unknown"
    flags: Annotated[list[str], Field(description="Format flags, such as c-format.")] = []


class Batch(Strict):
    """It is checked as one document, and apart from every other request."""

    source_language: Annotated[str, Field(description="The server's --source-lang, if empty.")] = ""
    target_language: Annotated[str, Field(description="The server's --target-lang, if empty.")] = ""
    offsets: Annotated[
        Literal["code-points", "utf-16"],
        Field(description="What offsets count, in the request and the reply. C# and Java want utf-16."),
    ] = "code-points"
    segments: Annotated[list[SegmentToCheck], Field(max_length=MAX_REQUEST_SEGMENTS)]


def check(live: LiveChecker, body: bytes) -> dict[str, Any]:
    batch = Batch.model_validate_json(body)
    answer = live.check([_segment(each, batch) for each in batch.segments])
    records = [segment_record(each) for each in answer.assessments]
    return {
        "format_version": FORMAT_VERSION,
        "mtqa_version": installed_version(DISTRIBUTION),
        "notices": answer.notices,
        "segments": [_in_utf16(each) for each in records] if batch.offsets == "utf-16" else records,
    }


@cache
def openapi() -> dict[str, Any]:
    """Made from the models above and the report's schema, so that it cannot drift from either."""
    place = "#/components/schemas/"
    request = Batch.model_json_schema(ref_template=place + "{model}")
    package = Path(__file__).parents[1]
    schemas = next(filter(Path.is_dir, (package / "schemas", package.parent / "schemas")))  # Wheel, clone.
    report = json.loads((schemas / "report.schema.json").read_text("utf-8").replace("#/$defs/", place))
    components = request.pop("$defs") | report["$defs"] | {"Batch": request}
    reply = {
        "format_version": {"const": FORMAT_VERSION},
        "mtqa_version": {"type": "string"},
        "notices": {"type": "array", "items": {"type": "string"}},
        "segments": {"type": "array", "items": {"$ref": place + "segment"}},
    }
    for name, members in (("Reply", reply), ("Refusal", {"error": {"type": "string"}})):
        components[name] = {"type": "object", "required": list(members), "properties": members}

    def content(name: str) -> dict[str, Any]:
        return {"content": {"application/json": {"schema": {"$ref": place + name}}}}

    operation = {
        "operationId": "check",
        "summary": "Check a batch of segments",
        "requestBody": {"required": True, **content("Batch")},
        "responses": {"200": {"description": "A result for each segment, in order.", **content("Reply")}}
        | {status: {"description": text, **content("Refusal")} for status, text in REFUSALS.items()},
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "mtqa", "version": installed_version(DISTRIBUTION)},
        "paths": {PATH: {"post": operation}},
        "security": [{}, {"token": []}],
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _segment(given: SegmentToCheck, batch: Batch) -> Segment:
    def placed(tags: list[InlineTag], text: str) -> tuple[Tag, ...]:
        point = Utf16(text).point if batch.offsets == "utf-16" else int
        found = [Tag(point(tag.position), tag.kind, tag.key, tag.code) for tag in tags]
        if any(tag.position > len(text) for tag in found):
            raise Refusal("a tag's position is past the end of its text")
        return tuple(sorted(found, key=lambda tag: tag.position))

    return Segment(
        given.source,
        given.target,
        batch.source_language,
        batch.target_language,
        given.id,
        given.reference,
        placed(given.source_tags, given.source),
        placed(given.target_tags, given.target),
        state=given.state,
        origin=given.origin,
        flags=tuple(given.flags),
    )


def _in_utf16(record: dict[str, Any]) -> dict[str, Any]:
    source, target = Utf16(record["source"]), Utf16(record["target"])
    for span in (*record["findings"], *record["suspects"]):
        for name, text in (
            ("start", target),
            ("end", target),
            ("source_start", source),
            ("source_end", source),
        ):
            if span[name] is not None:
                span[name] = text.units(span[name])
    return record
