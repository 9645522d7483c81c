import pytest

from mtqa_plugin.checks.running import Checks
from mtqa_plugin.language import identity
from mtqa_plugin.segment import Segment

RULES = Checks(["typography"])


def found(source, target, language="sk", source_language="en", **fields):
    return RULES.find(Segment(source, target, source_language, language, **fields))


@pytest.mark.parametrize(
    "text",
    [
        "Check the valve for leaks.",
        "Save",
        "Save Changes",
        "Recently Closed",
        "WARNING",
        "Open Firefox",
        "Delete %s?",
    ],
)
def test_a_copied_source_is_untranslated_and_nothing_else(text):
    assert [finding.reason for finding in found(text, text)] == ["untranslated"]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "Google Drive",
            "New York Times",
            "Bank of America",
            "Acme Pumps Ltd.",
            "Dr. Jane Brown",
            "OK",
            "Menu",
        ),
        *("10 Downing Street", "info@example.com", "www.example.com/get-help", r"C:\Windows\system.ini"),
        *(
            "AB-1234/X",
            "ISO 9001:2015",
            "%1$s / %2$s",
            "Ctrl+Shift+Delete",
            "sudo apt install firefox",
            "5 kg",
        ),
    ],
)
def test_names_codes_and_addresses_may_stay(text):
    assert found(text, text) == []


def test_protected_text_and_regional_variants_may_stay():
    assert found("Save your work", "Save your work", protected=((0, 14),)) == []
    assert found("Save your work", "Save your work", "en-GB", "en-US") == []


def test_a_copy_is_untranslated_from_any_language():
    assert found("请检查阀门。", "请检查阀门。", "en", "zh")[0].kind == "untranslated"
    assert (
        found("Skontrolujte tesnosť ventilu.", "Skontrolujte tesnosť ventilu.", "en", "sk")[0].kind
        == "untranslated"
    )


def test_an_untranslated_part_is_pointed_at_but_a_quoted_title_is_spared():
    target = "Zatvorte ventil before you remove the cover."
    [finding] = found("Close the valve before you remove the cover.", target)
    assert target[finding.start : finding.end] == "before you remove the cover"
    assert found("Choose Keep me signed in now.", "Teraz zvoľte „Keep me signed in“.") == []


@pytest.mark.parametrize(
    ("language", "target", "actual"),
    [
        ("sk", "Před čištěním vypněte čerpadlo.", "cs"),
        ("sk-SK", "Pokud motor stojí, zkontrolujte pojistku.", "cs"),
        ("sk", "Uložit soubor", "cs"),
        ("sk", "Wpisz swoje imię.", "pl"),
        ("cs", "Pred čistením vypnite čerpadlo.", "sk"),
        ("sk", "Switch it off when it is not needed.", "en"),
        ("ru", "Перед чищенням вимкніть насос і зачекайте.", "uk"),
        ("ja", "清洁之前请关闭水泵。", "zh"),
        ("zh", "掃除の前にポンプを止めてください。", "ja"),
    ],
)
def test_the_wrong_language_is_named(language, target, actual):
    [finding] = found("Stop the pump before cleaning.", target, language)
    assert (finding.reason, finding.details["code"]) == ("wrong-language", actual)


def test_another_script_is_found_in_a_language_without_facts():
    assert found("Stop the pump.", "Выключите насос.", "sw")[0].reason == "wrong-script"


def test_one_czech_word_in_a_slovak_sentence_is_pointed_at():
    target = "Ventil sa musí pred čistením úplne uzavřít, aby voda nemohla tiecť."
    [finding] = found("The valve must be fully closed before cleaning, so that no water can flow.", target)
    assert target[finding.start : finding.end] == "uzavřít"


@pytest.mark.parametrize(
    ("language", "source", "target"),
    [
        ("sk", "Done", "Hotovo"),
        ("sk", "Hi there", "Nazdar"),
        ("sk", "Mr Dvorak from Prerov spoke.", "Hovoril pán Dvořák z Přerova."),
        ("sk", "The angle is alpha.", "Uhol je α."),
        ("sr", "Stop the pump.", "Искључите пумпу."),
        ("sr", "Stop the pump.", "Isključite pumpu."),
        ("ru", "Install Microsoft Office", "Установите Microsoft Office"),
        ("ja", "Settings", "設定"),
        ("qaa", "Stop the pump.", "Zastavte čerpadlo."),
    ],
)
def test_sound_text_is_not_taken_for_another_language(language, source, target):
    assert found(source, target, language) == []


@pytest.mark.parametrize(
    "text",
    ["General Motors", "Windows Update", "git push origin main", "SELECT name FROM users WHERE id = 5"],
)
def test_companies_and_commands_may_be_copied(text):
    assert found(text, text) == []


@pytest.mark.parametrize(
    "text",
    [
        "This Connection is Untrusted",
        "Mark as Read",
        "%1-month plan: %2",
        "Mozilla VPN connected",
        "git is not installed.",
    ],
)
def test_a_small_word_that_no_name_has_gives_a_copy_away(text):
    assert [finding.kind for finding in found(text, text)] == ["untranslated"]


def test_an_abbreviation_is_not_too_short():
    assert found("Frequently asked questions", "FAQ") == []
    assert [finding.kind for finding in found("Frequently asked questions", "Tu")] == ["length"]


@pytest.mark.parametrize(
    ("language", "source", "target"),
    [
        ("sk", "A subset of devices", "Podmnožina zariadení"),
        ("sk", "Zurich", "Zürich"),
        ("bg", "Location", "Местоположение"),
        ("sl", "_Delete", "I_zbriši"),
        ("ko", "MMM d, yyyy", "yyyy년 MMM d일"),
        ("zh-CN", "Edit trackers", "编辑 Tracker"),
        ("zh", "Close the valve.", "請關閉閥門。"),
        ("zh-HK", "Close the valve.", "請關閉閥門。"),
        ("sr-Latn", "Stop the pump.", "Isključite pumpu."),
        ("ja", "Åsa Öström", "Åsa Öström"),
        ("ja", "private void closeValve(int id) {", "private void closeValve(int id) {"),
        ("de", "for pump in pumps(station):", "for pump in pumps(station):"),
        (
            "es",
            "Run ``say('the valve is still open')`` now.",
            "Ejecute ``say('the valve is still open')`` ya.",
        ),
        (
            "de",
            "Type <code>open the main valve now</code>.",
            "Geben Sie <code>open the main valve now</code> ein.",
        ),
        ("ru", 'Are you sure that you want to forget "%s"?', "Забыть «%s»?"),
        ("th", "Are you sure that you want to stop this pump?", "หยุดปั๊มนี้ไหม"),
        ("pl", "Maps;", "Mapy;Mapa;Satelita;Położenie;Lokalizacja;Współrzędne;Geografia;"),
        ("fi", "Stop %1", "Pysäytä %1|/|Pysäytä $[taivuta_pumpun_nimi_akkusatiiviin %1]"),
    ],
)
def test_sound_interface_strings_have_no_finding(language, source, target):
    assert found(source, target, language) == []


@pytest.mark.parametrize(
    ("language", "target"),
    [
        ("zh-CN", "請先關閉閥門。"),
        ("zh-TW", "打开设置。"),
        ("sr-Cyrl", "Zatvori ventil"),
        ("zh-TW", "请先关闭阀门。"),
        ("sr-Cyrl", "Prvo zatvorite ventil pumpe."),
        ("sr-Latn", "Прво затворите вентил пумпе."),
    ],
)
def test_the_script_that_a_code_names_is_required(language, target):
    assert [finding.reason for finding in found("Close the valve first.", target, language)] == [
        "wrong-script"
    ]


TWO_SENTENCES = "Close the main valve before you start the work. Then wait until the pump has cooled down."


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Save", "Save", ("untranslated", "minor")),
        ("Sa_ve Changes", "Sa_ve Changes", ("untranslated", "major")),
        ("Delete the selected file(s)", "Delete the selected file(s)", ("untranslated", "critical")),
        ("Save file", "Uložit soubor", ("wrong-language", "minor")),
        ("Stop the pump first.", "Před čištěním vypněte čerpadlo.", ("wrong-language", "critical")),
        ("Close the valve of the main pump.", "Ventil", ("length", "minor")),
        ("Are you sure that you want to close the main valve?", "Ste", ("length", "major")),
        (TWO_SENTENCES, "Pred prácou zatvorte hlavný ventil.", ("length", "major")),
        ("A 3-way valve", "Guľový ventil", ("number", "minor")),
        ("Wait 45 minutes.", "Chvíľu počkajte.", ("number", "major")),
    ],
)
def test_severity_follows_certainty(source, target, expected):
    assert [(finding.kind, finding.severity) for finding in found(source, target)] == [expected]


def test_a_language_that_cannot_win_has_its_dictionary_left_shut(monkeypatch):
    asked, is_known = set(), identity.is_known
    monkeypatch.setattr(identity, "is_known", lambda word, code: asked.add(code) or is_known(word, code))
    czech = "pokud problém přetrvává obraťte se na svého prodejce nebo autorizované servisní středisko"
    assert identity.other_language(czech.split(), "sk").language == "cs"
    assert asked == {"sk", "cs"}
