"""The templates of the checks and of wording/<language>.toml, and a user's replacements for them."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from string import Formatter

from mtqa_plugin.checks.registry import built_in
from mtqa_plugin.errors import MtqaError, unknown
from mtqa_plugin.language.codes import primary
from mtqa_plugin.segment import Finding

FOLDER = Path(__file__).parent


def note_languages() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


@cache
def templates_of(language: str) -> dict[str, str]:
    of_checks = dict(
        each for check in built_in().values() for each in check.messages.get(language, {}).items()
    )
    return of_checks | tomllib.loads((FOLDER / f"{language}.toml").read_text("utf-8"))


def fields_of(template: str) -> set[str]:
    """Each replacement field as it is written, with any conversion or format."""
    return {
        name + (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "")
        for _, name, spec, conversion in Formatter().parse(template)
        if name is not None
    }


class Wording:
    def __init__(self, language: str = "en", replacements: Mapping[str, str] | None = None):
        self.language = primary(language)
        if self.language not in note_languages():
            raise unknown("note language", language, note_languages())
        self._templates = templates_of("en") | templates_of(self.language)
        for key, template in (replacements or {}).items():
            self._replace(key, template)

    def say(self, key: str, /, **details: object) -> str:
        return self._templates[key].format_map(details)

    def category(self, outcome: str) -> str:
        return self.say(f"category-{outcome}")

    def message(self, finding: Finding) -> str:
        if finding.message or finding.reason not in self._templates:
            return finding.message or finding.reason or finding.kind
        return self._templates[finding.reason].format_map(finding.details)

    def _replace(self, key: str, template: str) -> None:
        if key not in self._templates:
            raise unknown("wording key", key, self._templates)
        allowed = fields_of(self._templates[key]) | fields_of(templates_of("en").get(key, ""))
        try:
            fits = fields_of(template) <= allowed
        except ValueError:
            fits = False
        if not fits:
            names = ", ".join(f"{{{name}}}" for name in sorted(allowed)) or "no braces"
            raise MtqaError(f'the wording of "{key}" may use {"only " if allowed else ""}{names}')
        self._templates[key] = template
