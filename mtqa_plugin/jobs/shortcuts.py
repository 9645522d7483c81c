"""Shortcuts that start a command with the files dropped on them, in each system's own form."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import write_atomically

# The values come through the environment, so that no path is ever read as PowerShell.
WINDOWS_SCRIPT = (
    "$ErrorActionPreference = 'Stop'; "
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:MTQA_LINK); "
    "$link.TargetPath = $env:MTQA_PROGRAM; $link.Arguments = $env:MTQA_ARGUMENTS; $link.Save()"
)
MACOS_SCRIPT = """on open droppedItems
set commandLine to "{command}"
repeat with droppedItem in droppedItems
set commandLine to commandLine & " " & quoted form of (POSIX path of droppedItem)
end repeat
tell application "Terminal"
activate
do script commandLine
end tell
end open
on run
display dialog "Drop translated files on this icon." buttons "OK" default button 1
end run"""
DESKTOP_ENTRY = """[Desktop Entry]
Type=Application
Name={name}
Exec={command} %F
Terminal=true
Icon=accessories-dictionary
"""


def make_shortcut(folder: Path, name: str, command: Sequence[str], platform: str = sys.platform) -> Path:
    make = {"win32": windows_link, "darwin": macos_droplet}.get(platform, desktop_entry)
    folder.mkdir(parents=True, exist_ok=True)
    return make(folder.absolute(), name, command)


def windows_link(folder: Path, name: str, command: Sequence[str]) -> Path:
    # Not a batch file: cmd would run what follows the & of a dropped file called R&D.xlf.
    path = folder / f"{name}.lnk"
    values = {
        "MTQA_LINK": str(path),
        "MTQA_PROGRAM": command[0],
        "MTQA_ARGUMENTS": subprocess.list2cmdline(command[1:]),
    }
    run_tool(["powershell", "-NoProfile", "-NonInteractive", "-Command", WINDOWS_SCRIPT], path, values)
    return path


def macos_droplet(folder: Path, name: str, command: Sequence[str]) -> Path:
    path = folder / f"{name}.app"
    script = MACOS_SCRIPT.format(command=re.sub(r'["\\]', r"\\\g<0>", shlex.join(command)))
    lines = [argument for line in script.split("\n") for argument in ("-e", line)]
    run_tool(["osacompile", "-o", str(path), *lines], path, {})
    return path


def desktop_entry(folder: Path, name: str, command: Sequence[str]) -> Path:
    path = folder / f"{name}.desktop"
    quoted = " ".join('"' + re.sub(r'["`$\\]', r"\\\g<0>", argument) + '"' for argument in command)
    # The value is unescaped once as a string, and once more as a command line.
    value = quoted.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")
    with write_atomically(path) as out:
        out.write(os.fsencode(DESKTOP_ENTRY.format(name=name, command=value)))
    path.chmod(0o755)
    return path


def run_tool(command: Sequence[str], path: Path, variables: dict[str, str]) -> None:
    done = subprocess.run(
        command, env=os.environ | variables, capture_output=True, errors="replace", check=False
    )
    if done.returncode:
        reason = done.stderr.strip().partition("\n")[0]
        raise MtqaError(f"{command[0]} could not make this shortcut: {reason}", path)
