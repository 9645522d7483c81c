import shutil

import pytest

from mtqa_plugin.language import facts as module
from mtqa_plugin.language.facts import facts, facts_signature
from mtqa_plugin.language.lemmas import lemma
from mtqa_plugin.language.tag_breaks import tag_breaks
from mtqa_plugin.segment import Tag


@pytest.mark.parametrize("code", ["sr", "sr-Latn", "bs", "cnr"])
def test_a_language_takes_what_it_leaves_out_from_the_one_it_is_like(code):
    assert all(facts(code)[key] == facts("hr")[key] for key in ("numbers", "marks", "terms"))
    assert lemma("ventila", code) == "ventil"


def test_one_table_can_be_like_another_language():
    assert facts("da")["terms"] == facts("sv")["terms"] != facts("xx")["terms"]
    assert facts("da")["identity"] != facts("sv")["identity"]


def test_the_signature_follows_the_data(tmp_path, monkeypatch):
    def signatures():
        for cached in (module._read, facts, facts_signature):
            cached.cache_clear()
        return [facts_signature(code) for code in ("hr", "sr", "sk")]

    before = signatures()
    file = shutil.copytree(module._FOLDER, tmp_path / "data") / "hr.toml"
    file.write_text(file.read_text("utf-8").replace('"ne nije ', '"nije '), "utf-8")
    with monkeypatch.context() as patch:
        patch.setattr(module, "_FOLDER", file.parent)
        assert [old == new for old, new in zip(before, signatures(), strict=True)] == [False, False, True]
    assert signatures() == before


@pytest.mark.parametrize(
    ("tag", "breaks"),
    [(Tag(5, "open", "1", "<b>"), []), (Tag(5, "open", "1", "<td>"), [5]), (Tag(5, "empty", "1"), [5])],
)
def test_which_tags_part_words(tag, breaks):
    assert tag_breaks("brakefluid", [tag], "en") == breaks
