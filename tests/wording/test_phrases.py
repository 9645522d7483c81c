import pytest

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.segment import Finding
from mtqa_plugin.wording import Wording, note_languages
from mtqa_plugin.wording.phrases import templates_of


@pytest.mark.parametrize("language", [code for code in note_languages() if code != "en"])
def test_every_language_has_every_sentence(language):
    assert templates_of(language).keys() == templates_of("en").keys()


def test_a_user_can_replace_a_sentence():
    assert Wording("en", {"note-likely": "Check for {what}"}).say("note-likely", what="x") == "Check for x"


@pytest.mark.parametrize("template", ["{which}", "{what.__class__}", "{what:>999999999}", "{", "{}"])
def test_a_replacement_may_only_name_the_fields_of_the_original(template):
    with pytest.raises(MtqaError, match=r"may use only \{what\}"):
        Wording("en", {"note-likely": template})


def test_braces_in_the_users_text_stay_text():
    finding = Finding("x", "minor", reason="note-quoted", details={"words": "{days} {0}"})
    assert Wording().message(finding) == '"{days} {0}"'


def test_an_unknown_language_lists_the_known_ones():
    with pytest.raises(MtqaError, match="choose from en, sk"):
        Wording("hu")
