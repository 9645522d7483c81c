"""The bands that a job is priced by. Every segment that needs work falls into exactly one."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from mtqa_plugin.checks.registry import condemns_segment
from mtqa_plugin.engine.fingerprint import digest
from mtqa_plugin.language.words import count_words
from mtqa_plugin.reports.results import LanguagePair, RunResult, pair_of, risk, risk_per_word
from mtqa_plugin.segment import Assessment, Segment

EXACT, REPEATED, CLOSE = "Memory 100%", "Repetitions", "Memory 95 to 99%"
TO_TRANSLATE, UNSCORED = "To translate", "To read"
RISK_BANDS = ("Highest risk", "High risk", "Middle risk", "Low risk", "Lowest risk")
BANDS = (TO_TRANSLATE, *RISK_BANDS, UNSCORED, CLOSE, EXACT, REPEATED)


@dataclass
class Count:
    segments: int = 0
    source_words: int = 0
    target_words: int = 0
    flagged: int = 0
    flagged_words: int = 0
    findings: int = 0
    expected: float = 0.0

    def add(self, assessment: Assessment) -> None:
        self.segments += 1
        self.source_words += count_words(assessment.segment.source)
        self.target_words += assessment.words
        self.flagged += assessment.flagged
        self.flagged_words += assessment.flagged * assessment.words
        self.findings += len(assessment.findings)
        self.expected += risk(assessment)


class Quote:
    """A run's counts by file, language pair and band.

    Fixed limits would put most of a raw translation in the top band and most of a person's in the bottom
    one. So the risk bands are fifths of each pair's own new text, by risk per word, since words are paid for.
    """

    def __init__(self, run: RunResult):
        self._run = run
        words: dict[LanguagePair, Counter[float]] = defaultdict(Counter)
        for _, assessment, band in self._without_risk_bands():
            if band is None:
                segment = assessment.segment
                words[pair_of(segment)][risk_per_word(assessment)] += count_words(segment.source)
        self.limits = {pair: _limits(by_risk) for pair, by_risk in words.items()}  # Ascending.
        self.counts: dict[tuple[Path, LanguagePair], dict[str, Count]] = defaultdict(
            lambda: defaultdict(Count)
        )
        for path, assessment, band in self.banded():
            if band:
                self.counts[path, pair_of(assessment.segment)][band].add(assessment)

    def banded(self) -> Iterator[tuple[Path, Assessment, str]]:
        """Every segment of the run with its band, which is empty where it needs no work."""
        for path, assessment, band in self._without_risk_bands():
            if band is None:
                limits = self.limits[pair_of(assessment.segment)]
                band = RISK_BANDS[-1 - bisect_right(limits, risk_per_word(assessment))]
            yield path, assessment, band

    def floor(self, pair: LanguagePair, band: str) -> float | None:
        """The risk per word at which a risk band starts."""
        return [0.0, *self.limits[pair]][-1 - RISK_BANDS.index(band)] if band in RISK_BANDS else None

    def _without_risk_bands(self) -> Iterator[tuple[Path, Assessment, str | None]]:
        seen: set[bytes] = set()
        for file in self._run.files:
            for assessment in file.assessments:
                if assessment.segment.skip not in (None, "not-translated"):
                    yield file.path, assessment, ""
                    continue
                key = _repetition_key(assessment.segment)
                yield file.path, assessment, _fixed_band(assessment, repeated=key in seen)
                seen.add(key)


def _repetition_key(segment: Segment) -> bytes:
    """Equal where one translation serves both, which it does not for two forms of a plural."""
    form = segment.plural.form if segment.plural else ""
    tags = (f"{tag.position} {tag.kind}" for tag in segment.source_tags)
    return digest(*pair_of(segment), " ".join(segment.source.split()), segment.variant, form, *tags)


def _fixed_band(assessment: Assessment, repeated: bool) -> str | None:
    """The band that does not depend on risk, if any. Of several, the one with the least work."""
    if assessment.match == 100:
        return EXACT
    if repeated:
        return REPEATED
    if assessment.match:
        return CLOSE
    if assessment.segment.skip or any(map(condemns_segment, assessment.findings)):
        return TO_TRANSLATE
    return None if assessment.probabilities else UNSCORED


def _limits(words_by_risk: Counter[float]) -> list[float]:
    """Where each risk band but the lowest starts. Equal risks go together, by the middle of their words."""
    risks = sorted(words_by_risk)
    ends = list(accumulate(words_by_risk[each] for each in risks))
    middles = [end - words_by_risk[each] / 2 for each, end in zip(risks, ends, strict=True)]
    shares = (band / len(RISK_BANDS) for band in range(1, len(RISK_BANDS)))
    return [[*risks, float("inf")][bisect_right(middles, share * ends[-1])] for share in shares]
