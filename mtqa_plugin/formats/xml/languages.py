"""The languages of a file: what it declares, unless the user says otherwise."""

from functools import lru_cache
from pathlib import Path

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.language.codes import normalise, primary, recognise

_NO_LANGUAGE = {"", "und", "mul", "zxx", "mis"}


@lru_cache(maxsize=256)
def language_code(label: str) -> str | None:
    """The standard code for what a file or a user calls a language; None if that is no language."""
    from langcodes import tag_is_valid

    language = primary(label)
    if language in _NO_LANGUAGE or not tag_is_valid(language):
        return None
    code = normalise(label)
    return code if code.partition("-")[0].islower() and len(code.partition("-")[0]) < 4 else recognise(label)


def side_language(
    side: str, declared: str | None, text: Node | None, needed: bool, path: Path, line: int
) -> str:
    """The language of one side. Only a segment that is to be checked needs one."""
    label = declared or (text.attributes.get("xml:lang", "") if text else "")
    code = language_code(label)
    if code or not needed:
        return code or ""
    fault = f'"{label}" is not a language code' if label else f"the file names no {side} language"
    raise MtqaError(f"{fault}; give the {side} language with --{side}-lang", path, line)
