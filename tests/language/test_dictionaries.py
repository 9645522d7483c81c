import pytest
from hypothesis import given
from hypothesis import strategies as st
from simplemma.strategies import DefaultDictionaryFactory

from mtqa_plugin.language.dictionaries import Dictionaries
from mtqa_plugin.language.words import count_words, words

DAMAGE = {
    "emptied": lambda table: b"",
    "cut in the head": lambda table: table[:1001],
    "cut at the end": lambda table: table[:-1],
    "a changed lemma": lambda table: table.replace(b"\0valves\1valve", b"\0valves\1value"),
    "a changed form": lambda table: table.replace(b"\0valves\1", b"\0valvez\1"),
    "a zeroed head": lambda table: bytes(1_048_000) + table[1_048_000:],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_rebuilt(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("MTQA_CACHE", str(tmp_path))
    assert Dictionaries().get_dictionary("en").get("valves") == "valve"
    (stored,) = (tmp_path / "dictionaries").iterdir()
    whole = stored.read_bytes()
    stored.write_bytes(DAMAGE[damage](whole))
    assert Dictionaries().get_dictionary("en").get("valves") == "valve"
    written = stored.stat().st_mtime_ns
    assert Dictionaries().get_dictionary("en").get("valves") == "valve"
    assert stored.stat().st_mtime_ns == written
    assert stored.read_bytes() == whole


def test_the_table_holds_what_simplemma_holds():
    theirs = DefaultDictionaryFactory().get_dictionary("fa")
    ours = Dictionaries().get_dictionary("fa")
    assert dict(ours) == dict(theirs)
    assert [ours.get(form) for form in ("", "qqq", "\ud800")] == [None] * 3


@given(st.text("aŽя19 .,'’-_ª", max_size=20))
def test_plain_text_splits_like_any_other(text):
    assert words(text) == words(f"{text} 😀")
    assert count_words(text) == len(words(text))
