"""`score_systems`: from files to a scoreboard."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from mtqa_plugin.encoder.spec import BASE
from mtqa_plugin.engine.progress import Progress, no_progress
from mtqa_plugin.engine.settings import Settings, StrPath, as_paths, names_of
from mtqa_plugin.errors import MtqaError, unknown
from mtqa_plugin.language.codes import name_of, primary
from mtqa_plugin.language.lemmas import has_lemmas
from mtqa_plugin.language.scripts import unspaced_language
from mtqa_plugin.measures.reference import nist, table, tagger
from mtqa_plugin.measures.reference.table import MEASURES, Measure
from mtqa_plugin.measures.reference.text import SplitText, tokenizer_name
from mtqa_plugin.reports.labels import counted
from mtqa_plugin.reports.scoreboard import Scoreboard, SegmentTexts, SystemComparison, SystemScores
from mtqa_plugin.scoring import significance, term_scores
from mtqa_plugin.scoring.counting import Counted, Counting, count_statistics
from mtqa_plugin.scoring.lining_up import LinedUpSegment, check_order, languages_of, line_up
from mtqa_plugin.scoring.outside_scores import outside_table, read_outside_scores
from mtqa_plugin.scoring.reading import accent_note, distinct_names, read_text_file

DEFAULT_MEASURES = ("bleu", "chrf++", "ter")
GROUPS: dict[str, Collection[str]] = {
    "text": table.TEXT_MEASURES,
    "bertscore": table.BERTSCORE_MEASURES,
    "pos-bleu": table.POS_BLEU_MEASURES,
    "word-classes": table.WORD_CLASS_MEASURES,
    "all": MEASURES,
}
_LANGUAGE_SAMPLE = 200


def score_systems(
    hypotheses: StrPath | Iterable[StrPath],
    references: StrPath | Iterable[StrPath],
    *,
    source: StrPath | None = None,
    measures: Collection[str] = (),
    outside_scores: StrPath | Iterable[StrPath] = (),
    errors: bool = False,
    resamples: int = 1000,
    seed: int = 1,
    trust_order: bool = False,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Scoreboard:
    """Score each file of `hypotheses`. `measures` are given besides BLEU, chrF++, TER and the term scores.

    Of the settings, the termbase, model, languages, encoder, cache and workers apply.
    """
    settings, progress = settings or Settings(), progress or no_progress
    chosen = choose_measures(measures)
    hypotheses, references = as_paths(hypotheses), as_paths(references)
    if not hypotheses or not references:
        raise MtqaError("scoring needs a translation and a reference")
    options = settings.read_options
    remarks: list[str] = []
    sides = [read_text_file(path, options, remarks) for path in (*references, *hypotheses)]
    source_side = read_text_file(Path(source), options, remarks) if source else None
    languages = languages_of(sides, options)
    rows = line_up(sides[: len(references)], sides[len(references) :], source_side)
    systems = list(distinct_names(hypotheses))
    notes = [] if trust_order else list(check_order(sides[0], sides[1:]))
    last = len(sides[0].units)
    if (left_out := last - len(rows)) and sides[0].kind == "bilingual":
        notes.append(f"Left out for lack of a reference: {counted(left_out, 'segment')}.")

    notes += filter(None, map(accent_note, sides))

    term_origin = ""
    if settings.termbase is not None or any(row.is_tagged for row in rows):
        from mtqa_plugin.engine.termbases import Termbases
        from mtqa_plugin.scoring.required_terms import with_terms

        termbases = Termbases(settings.termbase, settings.forbidden_statuses, settings.encoding)
        rows, languages, term_origin = with_terms(rows, languages, termbases, notes)
    language = languages[1] or unspaced_language(
        " ".join(r.references[0].text for r in rows[:_LANGUAGE_SAMPLE])
    )
    types = term_scores.types_of(rows) if term_origin else None
    all_references = (SplitText(unit.text, language) for row in rows for unit in row.references)
    counting = Counting(
        frozenset(chosen),
        language,
        types,
        has_tags=all(side.kind == "conllu" for side in sides),
        encoder=settings.encoder_folder,
        nist_counts=nist.frequencies(all_references) if "nist" in chosen else None,
    )
    chosen = ({} if types is None else term_scores.measures(types)) | chosen
    notes += _caveats(chosen, counting, len(systems))

    extra: list[Counted] = []
    for path in as_paths(outside_scores):
        taken = [*MEASURES, *term_scores.measures(()), *chosen]
        names, values = read_outside_scores(
            outside_table(path, settings.encoding, remarks), systems, [r.number for r in rows], last, taken
        )
        chosen |= dict.fromkeys(names, Measure("a score from another tool", "outside", False, "mean", 1))
        extra.append(values)
    if errors:
        from mtqa_plugin.scoring.expected_errors import expect_errors, require_inputs

        require_inputs(rows, languages)
        with progress("Estimating errors", len(rows) * len(systems)) as advance:
            expected = expect_errors(rows, languages, settings, advance)
        chosen |= expected.measures
        extra.append(expected.counted)
        notes += expected.notes
    with progress("Scoring", len(rows)) as advance:
        statistics = [*count_statistics(rows, counting, settings, advance), *extra]

    results, comparisons = _conclude(systems, chosen, statistics, resamples, seed)
    return Scoreboard(
        results,
        comparisons,
        chosen,
        _signatures(chosen, counting, rows, term_origin),
        [
            SegmentTexts(r.number, r.id, r.source, r.references[0].text, [unit.text for unit in r.hypotheses])
            for r in rows
        ],
        languages,
        required_terms=sum(len(row.terms) for row in rows),
        resamples=resamples,
        seed=seed,
        notes=[*(f"{remark}." for remark in dict.fromkeys(remarks)), *notes],
    )


def choose_measures(wanted: Collection[str]) -> dict[str, Measure]:
    names = list(DEFAULT_MEASURES)
    for name in map(str.lower, names_of(wanted)):
        if name not in GROUPS and name not in MEASURES:
            raise unknown("measure", name, [*GROUPS, *MEASURES])
        names += GROUPS.get(name, [name])
    return {name: MEASURES[name] for name in names}


def _uses_lemmas(chosen: Mapping[str, Measure]) -> bool:
    return any("{lemmas}" in measure.settings for measure in chosen.values())


def _caveats(chosen: Mapping[str, Measure], counting: Counting, systems: int) -> Iterator[str]:
    language = counting.language
    if _uses_lemmas(chosen) and not has_lemmas(language):
        advice = f"there are none for {name_of(language)}" if language else "give --target-lang"
        yield f"No lemmas were used: {advice}."
    if counting.needs_tagger:
        yield from tagger.caveats([language])
    if systems == 1 and any(name.startswith("da-") for name in chosen):
        yield "With one system, a word's difficulty is how far that system alone is from it."


def _signatures(
    chosen: Mapping[str, Measure], counting: Counting, rows: Sequence[LinedUpSegment], terms: str
) -> dict[str, str]:
    tokenizer = tokenizer_name(counting.language)
    facts = {
        "tok": tokenizer,
        "split": "spaces" if tokenizer == "13a" else tokenizer,
        "lemmas": primary(counting.language)
        if _uses_lemmas(chosen) and has_lemmas(counting.language)
        else "no",
        "encoder": BASE.build,
        "systems": len(rows[0].hypotheses),
        "tagger": tagger.SIGNATURE,
        "tags": "conllu" if counting.has_tags else tagger.SIGNATURE,
        "terms": terms,
    }
    counts = {len(row.references) for row in rows}
    references = counts.pop() if len(counts) == 1 else "var"
    return {
        name: f"nrefs:{references}|{measure.settings.format_map(facts)}|version:mtqa-{table.VERSION}"
        for name, measure in chosen.items()
        if measure.kind != "outside"
    }


def _conclude(
    systems: Sequence[str],
    chosen: Mapping[str, Measure],
    statistics: Sequence[Counted],
    resamples: int,
    seed: int,
) -> tuple[list[SystemScores], list[SystemComparison]]:
    """Each system's scores, in the order given, and its comparison with every earlier system."""

    def scaled(found: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        return {name: found[name] * measure.scale for name, measure in chosen.items()}

    whole = scaled({n: v for each in statistics for n, v in each.scores(each.statistics.sum(axis=1)).items()})
    samples = scaled(significance.resample(statistics, resamples, seed)) if resamples else {}
    results = []
    for index, system in enumerate(systems):
        each_segment = ((c.segment_scores or c.scores)(c.statistics[index]) for c in statistics)
        bounds = {name: significance.percentile_interval(values[index]) for name, values in samples.items()}
        results.append(
            SystemScores(
                system,
                {name: float(values[index]) for name, values in whole.items()},
                {name: found for name, found in bounds.items() if found},
                scaled({name: values for found in each_segment for name, values in found.items()}),
            )
        )
    comparisons = []
    for first, second in combinations(range(len(systems)), 2):
        for name, values in samples.items():
            difference = float(whole[name][second] - whole[name][first])
            p_value = significance.p_value(difference, values[second] - values[first])
            comparisons.append(SystemComparison(systems[second], systems[first], name, difference, p_value))
    return results, comparisons
