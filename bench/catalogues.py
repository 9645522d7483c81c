"""Shipped gettext catalogues from Debian 12's packages. `python -m bench.catalogues` fetches them.

The programs were split before any catalogue was read. Tune on `development` only. A compiled catalogue
has lost its format flags, so xgettext sets them again, as it did for the translators.
"""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal
from zlib import crc32

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import cache_folder
from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.document import ReadOptions
from mtqa_plugin.segment import Segment

Split = Literal["development", "held-out"]

FOLDER = cache_folder() / "catalogues"
# How xgettext reads each family. Its programs go to the two splits in turn.
FAMILIES = {
    "baobab eog evince-common file-roller gedit-common gnome-disk-utility gnome-terminal-data nautilus-data "
    "seahorse totem-common": "-LC",
    "ark dolphin gwenview kate5-data kcalc konsole okular yakuake": "--kde",
    "mousepad ristretto thunar-data xfce4-panel": "-LC",
    "apt diffutils findutils grep nano sed tar wget": "-LC",
    "deluge-common gpodder meld python3-django sphinx-common system-config-printer-common "
    "terminator": "-LPython",
    "filezilla-common geany-common gnome-maps gnome-shell-common hexchat-common transmission-gtk": "-LC",
}
LANGUAGES = (
    "ar bg ca cs da de el es fa fi fr he hi hr hu id it ja ko lt nl pl "
    "pt_BR ro ru sk sl sr sv th tr uk vi zh_CN zh_TW"
)
_ALIASES = {"zh_Hans": "zh_CN", "zh_Hant": "zh_TW"}
_ORIGINAL = re.compile(r'^msgid(?:_plural)? ((?:".*"\n)+)', re.MULTILINE)


def programs(split: Split) -> list[str]:
    return [name for names in FAMILIES for name in names.split()[split == "held-out" :: 2]]


def catalogues(split: Split) -> list[Path]:
    """Each is FOLDER/program/language/name.po."""
    if not FOLDER.is_dir():
        raise MtqaError("fetch the catalogues first: python -m bench.catalogues")
    return [path for program in programs(split) for path in sorted((FOLDER / program).glob("*/*.po"))]


def sample(split: Split, one_in: int = 1) -> Iterator[Path]:
    """Whole catalogues, always the same ones."""
    return (
        path
        for path in catalogues(split)
        if crc32(path.relative_to(FOLDER).as_posix().encode()) % one_in == 0
    )


def shipped(path: Path) -> list[Segment]:
    """The strings that reach users: translated, and not fuzzy."""
    options = ReadOptions("en", path.parent.name.replace("_", "-"))
    segments = open_document(path, options).segments()
    return [segment for segment in segments if not segment.skip and segment.state == "translated"]


def fetch(program: str, syntax: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        _run("apt-get", "download", program, cwd=name)
        _run("dpkg-deb", "-x", next(Path(name).glob("*.deb")), name)
        texts = {}
        for compiled in Path(name).glob("**/LC_MESSAGES/*.mo"):
            language = _ALIASES.get(compiled.parts[-3], compiled.parts[-3])
            if language in LANGUAGES.split() and compiled.is_file():
                text = _run("msgconv", "-tUTF-8", "--no-wrap", input=_run("msgunfmt", compiled)).decode()
                texts[FOLDER / program / language / f"{compiled.parts[-5]}-{compiled.stem}.po"] = text
    flags = _flags({_originals(entry) for text in texts.values() for entry in text.split("\n\n")}, syntax)
    for path, text in texts.items():
        entries = (
            entry if entry[:1] == "#" else flags.get(_originals(entry), "") + entry
            for entry in text.split("\n\n")
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join(entries), "utf-8")


def _run(*command: str | Path, **options: Any) -> bytes:
    return subprocess.run(command, check=True, capture_output=True, **options).stdout


def _originals(entry: str) -> tuple[str, ...]:
    """The msgid, and any plural, as string literals."""
    return tuple(literal.replace('"\n"', "").strip() for literal in _ORIGINAL.findall(entry))


def _flags(messages: set[tuple[str, ...]], syntax: str) -> dict[tuple[str, ...], str]:
    """The line of flags that xgettext writes for each message."""
    calls = (
        f"{'n' * (len(each) - 1)}gettext({', '.join(each)});\n"
        for each in sorted(messages)
        if each and each[0] != '""'
    )
    options = ("-LC++", syntax) if syntax == "--kde" else (syntax,)
    template = _run(
        "xgettext", *options, "--from-code=UTF-8", "--no-wrap", "-o-", "-", input="".join(calls).encode()
    )
    entries = template.decode().split("\n\n")[1:]
    return {_originals(entry): line[0] for entry in entries if (line := re.search("(?m)^#,.*\n", entry))}


if __name__ == "__main__":
    for names, syntax in FAMILIES.items():
        for program in names.split():
            if not (FOLDER / program).is_dir():
                fetch(program, syntax)
