"""Placeholders: each of the source's, and no others, in every plural form and in any order that works.

All that `msgfmt -c` refuses is critical. A lost count or a missing form is minor where the form serves only
a few counts, and else major. Outside PO, a form is compared with its own source only.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from mtqa_plugin.checks.arguments import are_reordered, changed_arguments, count_arguments, unshifted
from mtqa_plugin.checks.base import Context, RunCheck
from mtqa_plugin.checks.changes import changes, difference
from mtqa_plugin.checks.plural_faults import SeparateForms, in_choices, lost_count, missing_form
from mtqa_plugin.checks.plural_forms import (
    MOST_FORMS,
    Form,
    counts_of,
    message_parts,
    pipe_forms,
    piped,
    plural_of,
)
from mtqa_plugin.language.addresses import without_script
from mtqa_plugin.language.plurals import (
    counts_by_category,
    counts_by_index,
    is_one_count,
)
from mtqa_plugin.language.syntax import braces
from mtqa_plugin.language.syntax.arguments import Argument, BrokenSyntax, Parser
from mtqa_plugin.language.syntax.detection import flagged_syntaxes, is_doubtful, may_hold_syntax, syntaxes
from mtqa_plugin.segment import GETTEXT, Finding, Segment, Severity

_SYMFONY = re.compile(r"%\w+%|\{\{")


class Placeholders(RunCheck):
    id = "placeholder"
    description = "Placeholders differ from the source"
    severity = "critical"
    its_type = "markup"
    messages = {
        "en": {
            "placeholder-missing": "the placeholder {source} is missing",
            "placeholder-added": "the source has no placeholder {target}",
            "placeholder-surplus": "the placeholder {target} stands more often than in the source",
            "placeholder-changed": "the placeholder {source} became {target}",
            "placeholder-order": "{target} would get another placeholder's value; to reorder, number them "
            "as in %2$s",
            "placeholder-broken": 'the program cannot read "{target}"; copy the placeholders exactly',
            "placeholder-percent": 'the program misreads "{target}"; write a percent sign as %%',
            "placeholder-quoted": "an apostrophe hides {source} from the program; write it twice, or as ’",
            "placeholder-icu": "the plural or select message is broken: check its braces, its keywords and "
            'its "other" branch',
            "placeholder-key": 'the program looks for the keyword "{source}", not "{target}"',
            "placeholder-count": "this form serves {counts}, so it needs {source}",
            "placeholder-form": "there is no plural form for {counts}",
            "placeholder-forms": "the file's header asks for exactly {count} plural forms",
            "placeholder-newline": "gettext needs the same line breaks at both ends as the source has",
        },
        "sk": {
            "placeholder-missing": "chýba zástupný symbol {source}",
            "placeholder-added": "zástupný symbol {target} v zdroji nie je",
            "placeholder-surplus": "zástupný symbol {target} je tu viackrát ako v zdroji",
            "placeholder-changed": "zástupný symbol {source} sa zmenil na {target}",
            "placeholder-order": "{target} by dostal hodnotu iného zástupného symbolu; pri zmene poradia "
            "ich očíslujte, napríklad %2$s",
            "placeholder-broken": "program neprečíta „{target}“; zástupné symboly píšte ako v zdroji",
            "placeholder-percent": "program zle prečíta „{target}“; znak percenta píšte ako %%",
            "placeholder-quoted": "apostrof skrýva {source} pred programom; napíšte ho dvakrát alebo ako ’",
            "placeholder-icu": "správa typu plural alebo select je poškodená: skontrolujte zátvorky, "
            "kľúčové slová a vetvu „other“",
            "placeholder-key": "program hľadá kľúčové slovo „{source}“, nie „{target}“",
            "placeholder-count": "tento tvar sa použije pre {counts}, preto potrebuje {source}",
            "placeholder-form": "chýba tvar pre počet {counts}",
            "placeholder-forms": "počet tvarov množného čísla nezodpovedá hlavičke súboru ({count})",
            "placeholder-newline": "gettext vyžaduje na oboch koncoch rovnaké zlomy riadka ako v zdroji",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        findings = list(self._refused_by_gettext(segment)) if GETTEXT in segment.flags else []
        if not (may_hold_syntax(segment.source) or may_hold_syntax(segment.target) or segment.plural):
            return findings
        if (text := without_script(segment.target)) != segment.target:
            segment = replace(segment, target=text)
        if plural := plural_of(segment):
            whole = [(0, len(segment.source))], [(0, len(segment.target))]
            form = Form(segment, *whole, counts_of(plural, segment.target_language))
            return findings + self._in_form(form, plural.sources)
        if piped(segment.source):
            return findings + self._in_pipes(segment)
        findings += self._compare(segment)
        parts = None if findings else message_parts(segment)
        return list(islice(in_choices(self, segment, *parts), MOST_FORMS)) if parts else findings

    def start(self) -> SeparateForms:
        return SeparateForms(self)

    def _refused_by_gettext(self, segment: Segment) -> Iterator[Finding]:
        plural = segment.plural
        model = plural.sources[0] if plural else segment.source
        if model and any((model[end] == "\n") != (segment.target[end] == "\n") for end in (0, -1)):
            yield self.finding("placeholder-newline")
        if plural and plural.declared:
            if counts := counts_of(plural._replace(form=str(int(plural.form) + 1)), segment.target_language):
                yield missing_form(self, counts, "critical")
            else:
                yield self.finding("placeholder-forms", count=str(plural.declared))

    def _compare(self, segment: Segment, spare: str | int | None = None) -> list[Finding]:
        """`spare` names an argument that the target may leave out."""
        parsers = syntaxes(segment)
        try:
            missing, added = changed_arguments(segment, parsers, spare)
        except BrokenSyntax as broken:
            return [self._broken(segment, parsers, *broken.place)]
        if are_reordered(missing, added):
            return [difference(self, "order", segment, None, added[0])]
        missing, added = unshifted(missing, added), unshifted(added, missing)
        if missing and not added and _is_quoted(segment, parsers, missing[0]):
            return [difference(self, "quoted", segment, missing[0], None)]
        if added and not missing and segment.target.startswith("% ", added[0].start):
            return [difference(self, "percent", segment, None, added[0])]
        findings = [_as_surplus(each, segment) for each in changes(self, segment, missing, added)]
        if findings and not flagged_syntaxes(segment.source, segment.flags):
            return [_tempered(finding) for finding in findings]
        return findings

    def _broken(self, segment: Segment, parsers: Sequence[Parser], start: int, end: int) -> Finding:
        if braces.ICU in parsers and braces.choices_in(braces.ICU.parts(segment.source)):
            if quoted := re.search(r"'(\{\w+\})", segment.target.replace("''", "  ")):
                return self.finding("placeholder-quoted", quoted.span(1), source=quoted[1])
            return difference(self, "icu", segment, None, None)
        is_sign = segment.target[start] == "%" and "%%" in segment.source and "%%" not in segment.target
        reason = "placeholder-percent" if is_sign else "placeholder-broken"
        return self.finding(reason, (start, end), source="", target=segment.target[start:end])

    def _in_form(self, form: Form, sources: Sequence[str]) -> list[Finding]:
        """Every form is filled with the values of the plural source, but need not always show the count."""
        own, counts = form.segment, form.counts or ()
        if sources and sources[-1] != own.source:
            form = form._replace(segment=replace(own, source=sources[-1]), in_source=())
        segment = form.segment
        findings = self._compare(segment)
        if not findings:
            return []
        is_flagged = bool(flagged_syntaxes(segment.source, segment.flags))
        for count in count_arguments(segment, sources[0] if sources else ""):
            if not self._compare(segment, count.name):
                severity: Severity = "critical" if is_flagged else "major"
                return (
                    []
                    if is_one_count(counts)
                    else [form.placed(lost_count(self, segment, count, counts, severity))]
                )
        if not is_flagged and (1 in counts or not counts):
            # The singular source may have spelled out the count that this form shows.
            if sources and is_one_count(counts) and not self._compare(own):
                return []
            turned = replace(segment, source=segment.target, target=segment.source)
            if not sources and any(
                not self._compare(turned, each.name) for each in count_arguments(turned, "")
            ):
                return []
        # Xcode numbers the argument of a substitution by its place in the string around it.
        is_part = "substitutions." in segment.id or segment.id.endswith(":string")
        return [
            form.placed(each) for each in findings if not (is_part and each.reason == "placeholder-order")
        ]

    def _in_pipes(self, segment: Segment) -> list[Finding]:
        sources = [segment.source[start:end] for start, end in piped(segment.source)]
        forms = pipe_forms(segment)
        findings = [finding for form in forms for finding in self._in_form(form, sources)]
        # Symfony uses a lone form for every count, and throws where it finds several but too few.
        counts = counts_by_index(segment.target_language).get(str(len(forms)))
        is_short = len(forms) < len(counts_by_category(segment.target_language))
        if counts and is_short and forms[0].counts and _SYMFONY.search(segment.source):
            findings.append(missing_form(self, counts, "critical"))
        return findings


def _as_surplus(finding: Finding, segment: Segment) -> Finding:
    """One `%s` too many is not one that the source lacks."""
    written = finding.details["target"]
    is_surplus = finding.reason == "placeholder-added" and re.search(
        rf"(?<!%){re.escape(written)}(?!\w)", segment.source
    )
    return replace(finding, reason="placeholder-surplus") if is_surplus else finding


def _tempered(finding: Finding) -> Finding:
    """A lone word that the source shows as `$name` or `:name` may be one for the reader."""
    source, target = finding.details["source"], finding.details["target"]
    if not is_doubtful(source or target):
        return finding
    return replace(finding, severity="major" if source else "minor")


def _is_quoted(segment: Segment, parsers: Sequence[Parser], lost: Argument) -> bool:
    quotes = braces.JAVA in parsers or braces.ICU in parsers
    return quotes and "'" in segment.target and segment.source[lost.start : lost.end] in segment.target
