"""The `--fail-on` gate: which results make a pipeline fail."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from mtqa_plugin.checks.registry import kinds_by_name
from mtqa_plugin.errors import MtqaError, UnreadTerms, unknown
from mtqa_plugin.jobs.baseline import FLAGGED, NOT_TRANSLATED, Baseline, Problem, problems_in
from mtqa_plugin.language.codes import LanguagePair
from mtqa_plugin.reports.labels import counted, pair_label
from mtqa_plugin.reports.output import printable
from mtqa_plugin.reports.results import FileResult, RunResult, pair_of
from mtqa_plugin.segment import SEVERITIES

FAIL_ON_HELP = (
    "Exit with status 1 on: a kind of finding (number, term-forbidden, ...; terms for all three term "
    "checks), a severity or worse (minor, major, critical), not-translated, or more than a share of "
    "flagged segments in any file and language (flagged:20%). Repeat it, or separate by commas."
)
SHARE = re.compile(r"(?:flagged\s*[:=>]\s*)?(?P<number>\d+(?:\.\d+)?|\.\d+)\s*(?P<percent>%?)")
# A comma between digits is a decimal comma.
SEPARATOR = re.compile(r"(?<!\d),|,(?!\d)")
PROBLEMS_LISTED = 20


@dataclass(frozen=True)
class Gate:
    kinds: frozenset[str] = frozenset()
    severities: frozenset[str] = frozenset()
    flagged_share: Fraction | None = None

    @classmethod
    def parse(cls, values: Iterable[str]) -> "Gate":
        kinds: set[str] = set()
        severities: set[str] = set()
        shares = []
        for word in (word.strip() for value in values for word in SEPARATOR.split(value.lower())):
            if word in SEVERITIES:
                severities.update(SEVERITIES[SEVERITIES.index(word) :])
            elif word == FLAGGED:
                shares.append(Fraction(0))
            elif match := SHARE.fullmatch(word.replace(",", ".")):
                shares.append(flagged_limit(match))
            else:
                kinds |= kinds_for_word(word)
        return cls(frozenset(kinds), frozenset(severities), min(shares, default=None))

    def __bool__(self) -> bool:
        return self != Gate()

    def judge(self, run: RunResult, baseline: Baseline | None = None) -> list[str]:
        """Why the run does not pass, in lines that are safe to print; empty when it does."""
        if not self:
            return []
        lines = [line for file in run.files for line in self.breaches(file, baseline)]
        if self.kinds & kinds_for_word("terms") or "major" in self.severities:
            lines += [notice.rstrip(".") for notice in run.notices if isinstance(notice, UnreadTerms)]
        if not run.tally.scored:
            lines.append("no segment could be scored, and such a run does not pass a gate")
        return [printable(line) for line in lines]

    def breaches(self, file: FileResult, baseline: Baseline | None) -> Iterator[str]:
        flagged: Counter[LanguagePair] = Counter()
        failed = 0
        yield from (f"{file.path}: {text}" for text, unread in file.remarks if unread)
        for problem in baseline.new_problems(file) if baseline else problems_in(file):
            if problem.kind == FLAGGED:
                flagged[pair_of(problem.segment)] += 1
            elif problem.kind in self.kinds or problem.severity in self.severities:
                failed += 1
                if failed <= PROBLEMS_LISTED:
                    yield problem_line(problem, file)
        if failed > PROBLEMS_LISTED:
            yield f"{file.path}: and {failed - PROBLEMS_LISTED:,} more"
        if self.flagged_share is None:
            return
        for pair, count in flagged.items():
            scored = file.tallies[pair].scored
            if count > self.flagged_share * scored:
                yield (
                    f"{file.path} ({pair_label(pair)}): {count:,} of {counted(scored, 'segment')} "
                    f"{'newly ' if baseline else ''}flagged ({count / scored:.1%}); "
                    f"the limit is {float(self.flagged_share * 100):g}%"
                )


def problem_line(problem: Problem, file: FileResult) -> str:
    segment = problem.segment
    place = file.place_of(segment)
    labels = ", ".join(filter(None, (problem.kind, problem.severity)))
    return f"{place}: segment {segment.id} ({segment.target_language}): {problem.message} [{labels}]"


def flagged_limit(match: re.Match[str]) -> Fraction:
    share = Fraction(match["number"]) / (100 if match["percent"] else 1)
    if share >= 1:
        raise MtqaError(f'--fail-on "{match[0]}" can never fail; give a share below 100%, as in flagged:20%')
    return share


def kinds_for_word(word: str) -> frozenset[str]:
    known = kinds_by_name() | {NOT_TRANSLATED: frozenset([NOT_TRANSLATED])}
    if word not in known:
        raise unknown("--fail-on value", word, [*known, *SEVERITIES, "flagged:20%"])
    return known[word]
