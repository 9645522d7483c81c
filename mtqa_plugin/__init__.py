"""Error probabilities and terminology checks for machine translation.

Names load on first use, so that importing the package, and starting the command, costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mtqa_plugin.aligning.align import align_files
    from mtqa_plugin.engine.checker import Checker
    from mtqa_plugin.engine.settings import Settings
    from mtqa_plugin.errors import MtqaError
    from mtqa_plugin.jobs.converting import convert_file
    from mtqa_plugin.jobs.filtering import filter_file
    from mtqa_plugin.jobs.library import (
        check_file,
        check_files,
        check_segments,
        clean_file,
        load_model,
        load_termbase,
    )
    from mtqa_plugin.jobs.settings_file import find_settings
    from mtqa_plugin.reports.results import FileResult, RunResult
    from mtqa_plugin.scoring.comparing import compare_files
    from mtqa_plugin.scoring.profile import profile_texts
    from mtqa_plugin.scoring.run import score_systems
    from mtqa_plugin.segment import Assessment, Finding, Probability, Segment, Suspect

__all__ = [
    "Assessment",
    "Checker",
    "FileResult",
    "Finding",
    "MtqaError",
    "Probability",
    "RunResult",
    "Segment",
    "Settings",
    "Suspect",
    "align_files",
    "check_file",
    "check_files",
    "check_segments",
    "clean_file",
    "compare_files",
    "convert_file",
    "filter_file",
    "find_settings",
    "load_model",
    "load_termbase",
    "profile_texts",
    "score_systems",
]

_HOMES = (
    "errors",
    "segment",
    "engine.checker",
    "jobs.settings_file",
    "reports.results",
    "jobs.library",
    "jobs.converting",
    "jobs.filtering",
    "aligning.align",
    "scoring.run",
    "scoring.profile",
    "scoring.comparing",
)


def __getattr__(name: str) -> Any:
    if name in __all__:
        for home in _HOMES:
            module = import_module(f"{__name__}.{home}")
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
