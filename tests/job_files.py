"""Small jobs, and ways to run the command on them."""

import os
import subprocess
import sys
from xml.sax.saxutils import escape

from click.testing import CliRunner

from mtqa_plugin.cli.main import main

SOUND = ("Close the valve.", "Zatvorte ventil.")
WRONG_NUMBER = ("The highest pressure is 10 bar.", "Najvyšší tlak je 16 barov.")
EN_SK = {"source_language": "en", "target_language": "sk"}
LIGHT = {**EN_SK, "model": "light"}


def unit(number, source, target, target_attributes="", note=""):
    note = f"<note>{escape(note)}</note>" if note else ""
    return (
        f'<trans-unit id="{number}"><source>{escape(source)}</source>'
        f"<target {target_attributes}>{escape(target)}</target>{note}</trans-unit>\n"
    )


def write_job(path, units=(SOUND, WRONG_NUMBER), language="sk"):
    """Each unit is the arguments of `unit` after its number."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">\n'
        f'<file original="a" datatype="plaintext" source-language="en" target-language="{language}"><body>\n'
        + "".join(unit(number, *each) for number, each in enumerate(units, 1))
        + "</body></file></xliff>\n",
        encoding="utf-8",
    )
    return path


def numbered_pairs(count):
    """Distinct pairs, every seventh with a wrong number."""
    return [
        (f"Open valve {n} and wait{' a while' * (n % 4)}.", f"Otvorte ventil {n + (n % 7 == 0)} a počkajte.")
        for n in range(100, 100 + count)
    ]


def mtqa(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), **options)


def check(*arguments, **options):
    return mtqa("check", "--model", "light", *arguments, **options)


def start_mtqa(folder, *arguments, prelude="", environment=(), **options):
    """The command in a process of its own, with its cache in `folder`."""
    program = f"{prelude}\nfrom mtqa_plugin.cli.main import main\nmain(prog_name='mtqa')"
    return subprocess.Popen(
        [sys.executable, "-c", program, *map(str, arguments)],
        cwd=folder,
        env=os.environ
        | {"MTQA_CACHE": str(folder / "cache"), "XDG_CONFIG_HOME": str(folder), **dict(environment)},
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
    )
