import pickle

import pytest

from mtqa_plugin import MtqaError, check_file, check_files, check_segments
from mtqa_plugin.checks.memory import Memory
from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.xml import tmx_index
from mtqa_plugin.segment import Segment

SOURCE, STORED, OTHER = "Close the valve.", "Zatvorte ventil.", "Uzavrite ventil."


def unit(source, target, attributes="", language="sk-SK"):
    sides = (("EN-GB", source), (language, target))
    variants = "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in sides)
    return f"<tu {attributes}>{variants}</tu>\n"


def memory(path, *units, encoding="utf-8"):
    head = (
        f'<?xml version="1.0" encoding="{encoding}"?>\n<tmx version="1.4"><header srclang="en-GB"/><body>\n'
    )
    path.write_text(head + unit("Žilina", "Žilina") + "".join(units) + "</body></tmx>", encoding)
    return path


def assessed(source, target, *memories, languages=("en", "sk")):
    return check_segments([Segment(source, target, *languages)], model="none", memory=memories)[0]


def offered(*arguments, **options):
    return [f.replacements for f in assessed(*arguments, **options).findings if f.kind == "memory"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1250"])
def test_a_departure_shows_the_memorys_wording(tmp_path, encoding):
    path = memory(tmp_path / "m.tmx", unit(SOURCE, STORED), encoding=encoding)
    (finding,) = assessed(SOURCE, OTHER, path).findings
    assert (finding.message, finding.replacements) == (f'the memory has "{STORED}"', (STORED,))
    assert (finding.start, finding.end) == (0, len(OTHER))
    assert offered(STORED, "Shut the valve.", path, languages=("sk", "en")) == [(SOURCE,)]


def test_matches_still_count_with_the_check_switched_off(tmp_path):
    path = memory(tmp_path / "m.tmx", unit(SOURCE, STORED))
    segments = [Segment(SOURCE, OTHER, "en", "sk")]
    (result,) = check_segments(segments, model="none", memory=path, disabled_rules=["memory"])
    assert (result.match, result.findings) == (100, ())


def test_any_stored_wording_will_do_and_the_newest_of_the_first_memory_leads(tmp_path):
    newer, older = unit(SOURCE, STORED, 'changedate="20240101T000000Z"'), unit(SOURCE, OTHER)
    first = memory(tmp_path / "a.tmx", newer, older, unit(SOURCE, "Zavřete ventil.", language="cs"))
    second = memory(tmp_path / "b.tmx", unit(SOURCE, "Ventil zatvorte."), unit(SOURCE, SOURCE))
    assert offered(SOURCE, "uzavrite  ventil", first, second) == []
    assert offered(SOURCE, "Zavrite ventil.", first, second) == [(STORED, OTHER, "Ventil zatvorte.")]


@pytest.mark.parametrize(
    ("stored", "source", "percent"),
    [
        ("Tom &amp; Jerry&#39;s\n caf&#xE9;", "Tom & Jerry's\xa0cafe\u0301", 100),
        ("<![CDATA[Use </seg> or </tu> & go]]>", "Use </seg> or </tu> & go", 100),
        ('<bpt i="1">&lt;b&gt;</bpt>Close<ept i="1">&lt;/b&gt;</ept> <hi>it</hi><ph/>.', "Close it.", 99),
        ("See <ph>&lt;a <sub>this</sub>&gt;</ph>.", "See this.", 99),
        ("Wait 5 minutes.", "wait 10 minutes", 95),
        ("Wait 5 minutes.", "Wait 5 hours.", 0),
    ],
)
def test_how_well_a_source_matches(tmp_path, stored, source, percent):
    path = memory(tmp_path / "m.tmx", f"<!-- {unit(source, 'Zrušené')} -->", unit(stored, STORED))
    assert assessed(source, "", path).match == percent
    assert offered(source, OTHER, path) == ([(STORED,)] if percent > 95 else [])


def test_a_large_memory_is_indexed_once_and_no_text_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("MTQA_CACHE", str(cache := tmp_path / "cache"))
    monkeypatch.setattr(tmx_index, "KEPT_FROM_BYTES", 0)
    monkeypatch.setattr(tmx_index, "_CHUNKS_AT_ONCE", 1)
    path = memory(tmp_path / "m.tmx", *(unit(f"Secret {n}", f"Tajné {n}") for n in range(2000)))
    segments = [Segment(f"Secret {n}", "", "en", "sk") for n in range(2000)]

    def found(**options):
        return [each.match.translations[0] for each in Memory([path], **options).completed(segments)]

    expected = [f"Tajné {n}" for n in range(2000)]
    assert found(cache=False) == expected and not cache.exists()
    assert found() == expected
    (kept,) = cache.rglob("*.npz")
    assert not any(
        word.encode(code) in kept.read_bytes() for word in ("ecret", "ajn") for code in ("utf-8", "utf-32-le")
    )
    with monkeypatch.context() as patch:
        patch.delattr(tmx_index, "_build")
        assert found() == expected
    kept.write_bytes(kept.read_bytes()[:9000] + b"damage" + kept.read_bytes()[9006:])
    assert found() == expected
    memory(path, unit("Secret 0", "Nové"))
    assert next(iter(Memory([path]).completed(segments))).match.translations == ("Nové",)
    assert len(list(cache.rglob("*.npz"))) == 1
    assert len(pickle.dumps(Memory([path]))) < 100


@pytest.mark.parametrize(
    ("stored", "wanted", "serves"),
    [("pt", "pt-BR", True), ("pt-PT", "pt-BR", False), ("zh-CN", "zh-Hans", True), ("zh", "zh-TW", False)],
)
def test_another_region_or_script_does_not_serve(tmp_path, stored, wanted, serves):
    path = memory(tmp_path / "m.tmx", unit(SOURCE, STORED, language=stored))
    assert bool(offered(SOURCE, OTHER, path, languages=("en", wanted))) == serves


def test_bad_memories(tmp_path):
    with pytest.raises(MtqaError, match=r"m.tmx:4: malformed XML"):
        Memory([memory(tmp_path / "m.tmx", unit("A & B", "A a B"))])
    (table := tmp_path / "m.csv").write_text("en,sk\nOpen,Otvoriť\n", "utf-8")
    with pytest.raises(MtqaError, match="must be a TMX file"):
        Memory([table])


def test_a_memory_is_no_job_is_never_written_over_and_says_what_it_lacks(tmp_path):
    path = memory(tmp_path / "m.tmx", unit(SOURCE, STORED))
    (job := tmp_path / "job.csv").write_text("en,de\nOpen,Öffnen\n", "utf-8")
    run = check_files(tmp_path, model="none", memory=path)
    assert [file.path for file in run.files] == [job]
    assert f"Memory {path}: 2 units, but none in de" in run.notices
    with pytest.raises(MtqaError, match="which the check reads"):
        check_file(path, model="none", memory=path, in_place=True, force=True)


def test_every_unit_of_real_memories_is_found(shared):
    compared = 0
    for path in sorted((shared / "formats" / "corpus").rglob("*.tmx")):
        try:
            units = [
                each for each in open_document(path).segments() if not each.skip and each.source_language
            ]
        except MtqaError:
            continue
        for each in Memory([path]).completed(units):
            assert each.match and each.target.strip() in each.match.translations, (path, each)
            compared += 1
    assert compared > 20
