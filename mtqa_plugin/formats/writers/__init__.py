"""New files made of segments, in any format that mtqa reads back."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import scratch_folder
from mtqa_plugin.formats import open_source
from mtqa_plugin.formats.aligned_text import parse_name
from mtqa_plugin.formats.document import ReadOptions, Source, WriteOptions
from mtqa_plugin.formats.properties import PO_NAMES
from mtqa_plugin.formats.writers import markup, plain, po
from mtqa_plugin.formats.writers.inline import without_tags
from mtqa_plugin.formats.writers.survey import FEATURES, Survey, survey_of
from mtqa_plugin.guard import write_output
from mtqa_plugin.language.codes import primary, same_language
from mtqa_plugin.segment import Assessment, Segment


class Format(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    write: Callable[[BinaryIO, Iterable[Segment], Survey], None]
    holds: set[str]  # Keys of FEATURES, and "properties" for any of these.
    one_pair: bool = False


_COMMON = {"notes", "scores", "ids", "languages", "comments", "line breaks"}
_TABLE = _COMMON | {
    "properties",
    "states",
    "approvals",
    "locks",
    "origins",
    "raw_mt",
    "references",
    "parts",
    "controls",
}
_XLIFF = _COMMON | {"properties", "approvals", "tags", "locks", "parts"}

WRITERS = {
    "xliff1.2": Format(
        "XLIFF 1.2", (".xlf", ".xliff"), markup.write_xliff1, _XLIFF | {"states", "authors", "raw_mt"}
    ),
    "xliff2.1": Format("XLIFF 2.1", (".xlf2", ".xliff2"), markup.write_xliff2, _XLIFF | {"controls"}, True),
    "tmx": Format("TMX", (".tmx",), markup.write_tmx, _COMMON | {"properties", "tags"}),
    "po": Format("PO", (".po",), po.write_po, _COMMON | {"controls", "states"}, True),
    "csv": Format("CSV", (".csv",), partial(plain.write_table, ".csv"), _TABLE),
    "tsv": Format("TSV", (".tsv",), partial(plain.write_table, ".tsv"), _TABLE),
    "xlsx": Format("XLSX", (".xlsx",), partial(plain.write_table, ".xlsx"), _TABLE),
    "jsonl": Format("JSON Lines", (".jsonl",), plain.write_json_lines, {*FEATURES, "properties"}),
    "text": Format("plain text", (".txt",), plain.write_bitext, {"controls"}, True),
}


class Written(NamedTuple):
    paths: tuple[Path, ...]
    title: str
    segments: int
    lost: Counter[str]  # What the format cannot hold, and in how many segments.
    remarks: tuple[str, ...] = ()  # How the input was read.


def format_for(path: Path, name: str | None = None) -> Format:
    """The format of that name, or else the one that the extension stands for."""
    suffix = path.suffix.lower()
    by_suffix = next((each for each in WRITERS.values() if suffix in each.suffixes), None)
    if name is None and by_suffix is None and parse_name(path):
        return WRITERS["text"]
    chosen = WRITERS.get(name) if name else by_suffix
    if chosen is None:
        suffixes = ", ".join(each.suffixes[0] for each in WRITERS.values())
        raise MtqaError(f"cannot write this format; end the name in {suffixes}, or give --to", path)
    if by_suffix and by_suffix is not chosen and not by_suffix.title[:5] == chosen.title[:5] == "XLIFF":
        raise MtqaError(f"the name stands for {by_suffix.title}, not for {chosen.title}", path)
    return chosen


def write_assessments(path: Path, assessments: Iterable[Assessment], name: str | None = None) -> Written:
    """Write a new file. `assessments` is read several times."""
    chosen, survey = format_for(path, name), survey_of(assessments)
    if not survey.segments:
        raise MtqaError("there is no segment to write", path)
    # A memory's sources often differ only in their region.
    if chosen.one_pair and len({(primary(source), target) for source, target in survey.pairs}) > 1:
        pairs = ", ".join(" to ".join(pair) for pair in survey.pairs[:10])
        advice = f"choose among {pairs} with --source-lang and --target-lang"
        raise MtqaError(f"{chosen.title} holds one language pair; {advice}", path)

    def segments() -> Iterator[Segment]:
        tagged = (assessment.segment for assessment in assessments)
        return tagged if "tags" in chosen.holds else map(without_tags, tagged)

    sides = _text_files(path, survey) if chosen is WRITERS["text"] else {}
    paths = tuple(sides.values()) or (path,)
    with ExitStack() as stack:
        outs = [stack.enter_context(write_output(each)) for each in paths]
        for side, out in zip(sides, outs, strict=False):
            plain.write_side(out, (getattr(segment, side) for segment in segments()))
        if "notes" in chosen.holds and (survey.features["notes"] or survey.features["scores"]):
            # Written bare and then annotated, so that notes get their shape in one place.
            bare = stack.enter_context(scratch_folder()) / "bare"
            with bare.open("wb") as out:
                chosen.write(out, segments(), survey)
            source = Source(path.with_suffix(chosen.suffixes[0]), lambda: bare.open("rb"))
            open_source(source, ReadOptions()).annotate(outs[0], assessments, WriteOptions())
        elif not sides:
            chosen.write(outs[0], segments(), survey)
    return Written(paths, chosen.title, survey.segments, _lost(chosen, survey, bool(sides)))


def _lost(chosen: Format, survey: Survey, names_languages: bool) -> Counter[str]:
    holds = chosen.holds | ({"languages"} if names_languages else set())
    lost = Counter[str]() if "properties" in holds else survey.properties.copy()
    if chosen is WRITERS["po"]:
        lost = Counter({name: count for name, count in lost.items() if name not in PO_NAMES})
        # What the PO reader made of a catalogue, it will make again.
        holds = holds | {"authors", "locks", "parts"} if survey.is_catalogue else holds - {"ids"}
    features = Counter({FEATURES[key]: count for key, count in survey.features.items() if key not in holds})
    return features + lost + survey.changes


def write_segments(path: str | Path, segments: Iterable[Segment], name: str | None = None) -> Written:
    return write_assessments(Path(path), [Assessment(segment) for segment in segments], name)


def _text_files(path: Path, survey: Survey) -> dict[str, Path]:
    """A name such as job.sk.txt asks for a file a language; any other for one file with tabs."""
    name, (source, target) = parse_name(path), survey.pairs[0]
    if name and same_language(name.side, target):
        return {"source": path.with_name("".join(name._replace(side=source))), "target": path}
    if name and same_language(name.side, source):
        return {"source": path, "target": path.with_name("".join(name._replace(side=target)))}
    if path.suffix.lower() != ".txt":
        raise MtqaError(f"for plain text, end the name in .txt or .{target}", path)
    return {}
