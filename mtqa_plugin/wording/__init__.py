"""What notes and messages say, per language."""

from mtqa_plugin.wording.phrases import Wording, note_languages

__all__ = ["Wording", "note_languages"]
