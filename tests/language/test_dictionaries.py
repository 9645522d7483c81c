import pickle
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtqa_plugin.language.dictionaries import Dictionaries
from mtqa_plugin.language.words import words


@pytest.mark.parametrize(
    "damage", [b"", b"not a pickle", pickle.dumps(Fraction(1, 2)), pickle.dumps({"a": "b"})]
)
def test_a_damaged_cache_is_rebuilt(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("MTQA_CACHE", str(tmp_path))
    assert Dictionaries().get_dictionary("en").get("valves") == "valve"
    (stored,) = (tmp_path / "dictionaries").iterdir()
    stored.write_bytes(damage)
    assert Dictionaries().get_dictionary("en").get("valves") == "valve"
    written = stored.stat().st_mtime_ns
    assert Dictionaries().get_dictionary("en").get("valves") == "valve"
    assert stored.stat().st_mtime_ns == written


@given(st.text("aŽя19 .,'’-_ª", max_size=20))
def test_plain_text_splits_like_any_other(text):
    assert words(text) == words(f"{text} 😀")
