"""A Weblate check. It runs in Weblate's own processes, with the project's glossary as its termbase."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from django.conf import settings as site_settings
from django.utils.html import format_html_join
from django.utils.safestring import mark_safe
from weblate.checks.base import TargetCheck

from mtqa_plugin.engine.settings import NO_MODEL, Settings
from mtqa_plugin.engine.termbases import Termbases
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.po import CREDITS
from mtqa_plugin.formats.xml.languages import language_code
from mtqa_plugin.jobs.settings_file import find_settings
from mtqa_plugin.plugins.live import LiveChecker, failure_of
from mtqa_plugin.segment import GETTEXT, Plural, Segment, State
from mtqa_plugin.terms import Termbase
from mtqa_plugin.terms.entries import Entry, Term

GLOSSARIES_KEPT = 64
NOT_CHECKED = "This string could not be checked; the server's log says why."

logger = logging.getLogger("weblate")


class MtqaCheck(TargetCheck):
    check_id = "mtqa"
    name = "mtqa"
    description = "Terms, numbers, placeholders or wording may be wrong."

    def check_target_unit(self, sources: list[str], targets: list[str], unit: Any) -> bool:
        return bool(notes_on(unit, sources, targets))

    def get_description(self, check_obj: Any) -> str:
        unit = check_obj.unit
        notes = notes_on(unit, unit.get_effective_source_plurals(), unit.get_target_plurals())
        return format_html_join(mark_safe("<br>"), "{}", zip(notes)) or self.description


def notes_on(unit: Any, sources: list[str], targets: list[str]) -> list[str]:
    """What `mtqa check` would write on each form. No failure keeps a translation from being saved."""
    languages = unit.effective_source_language, unit.translation.language
    if not all(map(code_for, languages)):
        return []
    try:
        project = unit.translation.component.project
        checker = checker_for(project, *languages, project.glossary_automaton_cache_version)
        assessments = checker.check(list(segments_of(unit, sources, targets))).assessments
    except Exception as error:
        logger.error("mtqa: %s", error if isinstance(error, MtqaError) else failure_of(error))
        return [NOT_CHECKED]
    names = [unit.translation.plural.get_plural_name(n) for n in range(len(targets))]
    is_plural = len(targets) > 1 and not unit.has_multiple_values(sources, targets)
    noted = ((name, each.note) for name, each in zip(names, assessments, strict=True) if each.note)
    return [f"{name}: {note}" if is_plural else note for name, note in noted]


def segments_of(unit: Any, sources: list[str], targets: list[str]) -> Iterator[Segment]:
    is_po = unit.translation.component.file_format in ("po", "po-mono")
    flags = (GETTEXT,) * is_po + tuple(unit.all_flags)
    state: State = "confirmed" if unit.approved else "translated" if unit.translated else "draft"
    are_alternatives = unit.has_multiple_values(sources, targets)
    is_plural = max(len(sources), len(targets)) > 1 and not are_alternatives
    both, formula = (sources[0], sources[-1]), unit.translation.plural.formula
    for form, target in enumerate(targets):
        yield Segment(
            sources[-1] if is_plural and (form or len(targets) == 1) else sources[0],
            target,
            skip="do-not-translate" if is_po and sources[0] in CREDITS else None,
            state=state,
            flags=flags,
            variant=str(form) if are_alternatives else "",
            plural=Plural(str(form), sources=both, formula=formula) if is_plural else None,
        )


def code_for(language: Any) -> str | None:
    """Weblate also has codes such as `de@formal` and `en_devel`."""
    return language_code(language.code.partition("@")[0]) or language_code(language.base_code)


@cache
def own_settings() -> tuple[Settings, Termbases]:
    """No model unless one is asked for: each of Weblate's processes would download and hold its own."""
    file = getattr(site_settings, "MTQA_SETTINGS", None)
    settings = find_settings(file=file) if file else Settings()
    termbases = Termbases(settings.termbase, settings.forbidden_statuses, settings.encoding)
    return settings.changed(model=settings.model or NO_MODEL), termbases


@lru_cache(maxsize=GLOSSARIES_KEPT)
def checker_for(project: Any, source_language: Any, target_language: Any, version: int) -> LiveChecker:
    """Weblate changes `version` whenever a glossary of the project changes."""
    from weblate.glossary.models import get_glossary_units  # Checks are loaded before the models are.

    settings, termbases = own_settings()
    source, target = code_for(source_language) or "", code_for(target_language) or ""
    units = get_glossary_units(project, source_language, target_language).prefetch()
    entries = list(entries_of(units.select_related("source_unit"), source, target))
    if own := termbases.for_language(target):
        entries += own.entries
    termbase = Termbase(entries) if entries else None
    return LiveChecker(settings.changed(termbase=termbase, source_language=source, target_language=target))


def entries_of(units: Any, source_language: str, target_language: str) -> Iterator[Entry]:
    """One entry for each source term. As in Weblate, any of its translations will do."""
    from weblate.glossary.models import iter_glossary_alternatives

    by_source = defaultdict(list)
    for pair in iter_glossary_alternatives(units, allow_readonly_aliases=True, effective_source=True):
        if pair.source.strip() and pair.target.strip():
            by_source[pair.source.strip()].append(pair)
    place = Path("glossary")
    for number, (source, pairs) in enumerate(by_source.items(), 1):
        terms = [
            Term(
                pair.target.strip(),
                target_language,
                "forbidden" if "forbidden" in pair.all_flags else "allowed",
            )
            for pair in pairs
        ]
        keep = any(pair.untranslatable for pair in pairs)
        yield Entry((Term(source, source_language), *terms), place, number, keep)
