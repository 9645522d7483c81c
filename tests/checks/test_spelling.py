import pickle

import pytest

from mtqa_plugin import check_segments
from mtqa_plugin.checks.base import Context
from mtqa_plugin.checks.spelling import Spelling
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.language.hunspell_files import hunspell_file
from mtqa_plugin.language.speller import Speller
from mtqa_plugin.segment import Segment


@pytest.fixture(autouse=True)
def no_system_dictionaries(monkeypatch):
    monkeypatch.setenv("DICPATH", "")


def found(target, source="Do it.", language="sk", **options):
    findings = Spelling(**options).find(Segment(source, target, "en", language), Context())
    return [(target[finding.start : finding.end], finding.replacements[0]) for finding in findings]


def dictionary(folder, name, *words):
    (folder / f"{name}.aff").write_text("SET UTF-8\n", "utf-8")
    (folder / f"{name}.dic").write_text("\n".join([str(len(words)), *words]), "utf-8")
    return folder / f"{name}.dic"


@pytest.mark.parametrize(
    ("language", "target", "wrong", "right"),
    [
        ("sk", "Vymeňte poškodené tesnneie.", "tesnneie", "tesnenie"),
        ("sk", "Skontrolujte zariadnie, potom čakajte.", "zariadnie", "zariadenie"),
        ("sk", "Zadajte pouzivatela.", "pouzivatela", "používateľa"),
        ("sk", "Prišli aj chlapcii.", "chlapcii", "chlapci"),
        ("sk", "Príďte v nedelu.", "nedelu", "nedeľu"),
        ("sk", "Skontroljte to.", "Skontroljte", "Skontrolujte"),
        ("sk", "&Nastavneia", "&Nastavneia", "Nastavenia"),
        ("sk", "Kliknite na tlačítka.", "tlačítka", "tlačidla"),
        ("sk", "Otvorte soubory.", "soubory", "súbory"),
        ("de", "Öffnen Sie die Einstelungen.", "Einstelungen", "Einstellungen"),
    ],
)
def test_a_slip_gets_its_correction(language, target, wrong, right):
    assert found(target, language=language) == [(wrong, right)]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Ask him.", "Spýtajte sa pána Tesnneia."),
        ("Run the linter.", "Spustite linter."),
        ("Type it.", "Napíšte `tesnneie`, --tesnneie, {tesnneie} alebo tesnneie.txt."),
        ("A pump.", "Protivibračné, najekologickejšie čerpadlo, tzv. odstredivé."),
        ("Settings", "Nas&tavenia"),
    ],
)
def test_names_code_and_words_of_the_source_are_spared(source, target):
    assert found(target, source) == []


def test_another_regions_spelling_is_sound():
    verdicts = [Speller(code, hunspell_file(code)).accepts("Schliessventil") for code in ("de-CH", "de-DE")]
    assert verdicts == [True, False]


def test_a_projects_words_and_terms_are_spared_in_any_form(tmp_path):
    (tmp_path / "words.txt").write_bytes("\ufeffZariadnie\r\n\r\n".encode())
    (tmp_path / "terms.csv").write_text("en,sk\ngizmo,zariadnie\n", "utf-8")

    def kinds(**options):
        pairs = [("Work with it.", "Pracujte so zariadnim.")]
        (result,) = check_segments(pairs, source_language="en", target_language="sk", model="none", **options)
        return [finding.kind for finding in result.findings]

    assert kinds() == ["spelling"]
    assert kinds(words=tmp_path / "words.txt") == kinds(termbase=tmp_path / "terms.csv") == []


def test_a_given_dictionary_comes_before_the_systems_and_that_before_ours(tmp_path, monkeypatch):
    assert list(Spelling().describe(["sk", "ja"])) == [
        "Spelling: sk_SK (bundled)",
        "Spelling was not checked for ja: no dictionary (see --dictionary).",
    ]
    system, given = dictionary(tmp_path, "sk_SK", "zariadnie"), dictionary(tmp_path, "sk", "slovo")
    monkeypatch.setenv("DICPATH", str(tmp_path))
    assert list(Spelling().describe(["sk-SK"])) == [f"Spelling: {system}"]
    assert found("To je zariadnie.") == []
    assert list(pickle.loads(pickle.dumps(Spelling([given]))).describe(["sk"])) == [f"Spelling: {given}"]


def test_a_given_dictionary_serves_a_language_that_has_none(tmp_path):
    path = dictionary(tmp_path, "mt_MT", "kelma", "kelmiet", "tajba")
    assert found("kelmma tajba", language="mt", dictionary=[path]) == [("kelmma", "kelma")]


def test_a_dictionary_that_cannot_be_used_is_named(tmp_path):
    with pytest.raises(MtqaError, match="must say its language"):
        Spelling([dictionary(tmp_path, "custom", "slovo")])
    with pytest.raises(MtqaError, match=r"\.aff file"):
        Spelling([tmp_path / "sk_SK.dic"])


def test_a_czech_word_without_a_slovak_one_near_it_is_named():
    (finding,) = Spelling().find(Segment("Change the bulb.", "Vymeňte žárovku.", "en", "sk"), Context())
    assert (finding.reason, finding.details["code"]) == ("spelling-foreign", "cs")


def test_the_text_of_a_message_is_spelled_and_its_syntax_is_not():
    pairs = [
        ("Welcome to { -brand }", 'Vitajte v { -brand(case: "zariadnie") }'),
        ("{n, plural, other {# devices}}", "{n, plural, one {# zariadnie} other {# zariadení}}"),
        ("Open { $kind }", "{ $kind -> [zariadnie] Otvoriť zariadenie *[other] Otvoriť položkku }"),
        ("Open {kind}", "{kind, select, zariadnie {Otvoriť zariadenie} other {Otvoriť}}"),
    ]
    results = check_segments(pairs, source_language="en", target_language="sk", model="none", workers=1)
    slips = [[each.segment.target[one.start : one.end] for one in each.findings] for each in results]
    assert slips == [[], ["zariadnie"], ["položkku"], []]
