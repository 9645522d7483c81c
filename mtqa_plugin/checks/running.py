"""Running the checks that a user has left switched on."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from operator import itemgetter
from typing import Any

from mtqa_plugin.checks.base import Check, Context, RunCheck
from mtqa_plugin.checks.installed import InstalledRule, installed_rules
from mtqa_plugin.checks.plural_forms import Form, prose_forms
from mtqa_plugin.checks.registry import built_in, condemns_segment, kinds_named
from mtqa_plugin.segment import Finding, Segment


class Checks:
    """It holds no state of a run, so threads and processes can share it."""

    def __init__(
        self,
        disabled: Iterable[str] = (),
        options: Mapping[str, Sequence[Any]] = {},
        *,
        cache: bool = True,
        encoding: str | None = None,
    ) -> None:
        self.disabled = kinds_named(list(disabled))
        settings = {"cache": cache, "encoding": encoding}
        checks = [
            check(
                **{option.name: options.get(option.name, ()) for option in check.options},
                **{name: settings[name] for name in check.settings},
            )
            for check in built_in().values()
            # A memory's matches count in a quote even where its findings are switched off.
            if check.id not in self.disabled or check.completed is not Check.completed
        ]
        silent = [check for check in checks if check.id in self.disabled]
        checks += [
            InstalledRule(name) for name in installed_rules() if name not in {*self.disabled, *built_in()}
        ]
        self._loaded = sorted(checks, key=lambda check: check.spares_condemned)
        self._checks = [check for check in self._loaded if check not in silent]
        self._run_checks = [check for check in self._checks if isinstance(check, RunCheck)]
        self.span_files = any(check.spans_files for check in self._run_checks)

    def completed(self, segments: Iterable[Segment]) -> Iterable[Segment]:
        """Segments pass through this, in the main process, on their way to `find`."""
        for check in self._loaded:
            segments = check.completed(segments)
        return segments

    def find(self, segment: Segment, context: Context | None = None) -> list[Finding]:
        """What is wrong with one segment. Without a source, only the checks that need none run."""
        context = context or Context()
        is_skipped = segment.skip or not (segment.target_tags or segment.target.strip())
        has_source = segment.source or segment.source_tags
        findings: list[Finding] = []
        for check in self._checks:
            if (is_skipped and not check.sees_skipped) or (check.needs_source and not has_source):
                continue
            if findings and check.spares_condemned and any(map(condemns_segment, findings)):
                break
            if check.per_form and (forms := context.once(prose_forms, segment)):
                findings += _in_forms(check, forms, context)
            else:
                findings += check.find(segment, context)
        return findings

    def describe(self, languages: Sequence[str]) -> list[str]:
        return [sentence for check in self._loaded for sentence in check.describe(languages)]

    def compare(self, spanning: bool | None = None) -> "Comparisons":
        """Of the checks that span files, of those that do not, or by default of both."""
        return Comparisons(check for check in self._run_checks if spanning in (None, check.spans_files))


def _in_forms(check: Check, forms: Sequence[Form], context: Context) -> Iterable[Finding]:
    """A fault that several forms share is found once."""
    findings: dict[object, Finding] = {}
    for form in forms:
        for finding in check.find(form.segment, Context(context.termbase)):
            findings.setdefault((finding.reason, *finding.details.values()), form.placed(finding))
    return findings.values()


class Comparisons(ExitStack):
    """One run's comparisons as one. Use it in a `with` statement."""

    def __init__(self, checks: Iterable[RunCheck]) -> None:
        super().__init__()
        self._each = [self.enter_context(closing(check.start())) for check in checks]

    def begin(self, name: str) -> None:
        """The segments of another file follow. For checks that span files."""
        for comparison in self._each:
            comparison.begin(name)  # type: ignore[attr-defined]

    def add(self, index: int, segment: Segment) -> None:
        for comparison in self._each:
            comparison.add(index, segment)

    def findings(self) -> Iterator[tuple[int, Finding]]:
        """By rising index, of which each may have several."""
        return heapq.merge(*(comparison.findings() for comparison in self._each), key=itemgetter(0))
