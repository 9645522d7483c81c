"""Sound strings that trip a naive check, and faults that slip past one, with every check but spelling on."""

import pytest

from mtqa_plugin.checks.running import Checks
from mtqa_plugin.segment import Segment
from tests.checks.test_prose import kinds_in_document

CHECKS = Checks(["spelling"])


def found(language, source, target):
    return [(each.reason, each.severity) for each in CHECKS.find(Segment(source, target, "en", language))]


@pytest.mark.parametrize(
    ("language", "source", "target"),
    [
        ("de", "See https://en.example.org/wiki/Pump", "Siehe https://de.example.org/wiki/Pumpe"),
        ("hu", "Visit https://example.com/help today.", "Keresse fel még ma a https://example.com/help-et."),
        ("sv", "eg: server.example.com", "t.ex: dator.exempel.com"),
        ("de", "Read the [guide](/en/setup#top).", "Lesen Sie die [Anleitung](/de/einrichtung#oben)."),
        ("nl", "In the morning it is cold.", "'s Ochtends is het koud."),
        ("sv", "The locate database is old.", "locate-databasen är gammal."),
        ("pl", "$1 moved the page", "$1 {{GENDER:$1|przeniósł|przeniosła}} stronę"),
        ("ja", "The :attribute is required.", ":attributeは必須です。"),
        ("de", "The :attribute is required.", ":Attribute ist ein Pflichtfeld."),
        ("ko", "Hello $name", "$name님, 안녕하세요"),
        ("de", "Hello $name", "Hallo ${name}"),
        ("de", "It costs US$5 or $CAD 7.", "Es kostet 5 US$ oder 7 CAD."),
        ("de", "{% if user %}Welcome back{% endif %}", "{% if user %}Willkommen zurück{% endif %}"),
        ("de", "%b %d at %I:%M %p", "%d. %b um %R"),
        ("zh", "Tariffs of 5 to 10 percent.", "征收5%到10%的关税。"),
        ("es", "with this file?", "con este archivo?"),
        ("tr", "{n, plural, one {# day} other {# days}}", "{n, plural, other {# gün}}"),
        ("cs", "0 items", "Žádné položky"),
        ("de", "Run `make` first.", "Führen Sie zuerst „make“ aus."),
        ("de", "Use --force here.", "Hier hilft die --force-Option."),
        ("de", "Users", "Nutzer*innen"),
        ("it", "Warning, the address is wrong.", "Avvertimento: l’indirizzo è sbagliato."),
        ("sk", "Slovak is selected.", "Slovenčina: vybraná."),
        ("ko", "Copyright 2020 The Acme authors", "Copyright 2020 The Acme authors"),
        ("zh", "Open readme.txt, then wait...", "打开自述文件.txt，然后等待..."),
        ("es", "Is it done? Then go!", "¿Está hecho? ¡Adelante!"),
        ("sk", "The city of Kyiv is large.", "Mesto Kyjev (Київ) je veľké."),
        ("sk", "The gap is 5 µm wide.", "Medzera je široká 5 μm."),
    ],
)
def test_sound(language, source, target):
    assert found(language, source, target) == []


OTHERS = "{n, plural, offset:1 other {You and # others}}"


@pytest.mark.parametrize(
    ("language", "source", "target", "reason", "severity"),
    [
        ("de", OTHERS, "{n, plural, other {Sie und # weitere}}", "placeholder-missing", "major"),
        ("de", "Hello %s", "Hallo %s {1}", "placeholder-added", "critical"),
        ("de", "Hello {name}", "Hallo {{name}}", "placeholder-broken", "critical"),
        ("fr", "Enter :attribute", "Saisissez :attribut", "placeholder-changed", "major"),
        ("de", "Welcome, $name", "Willkommen", "placeholder-missing", "major"),
        ("de", "Use $t(app.save)", "Mit $t(app.speichern)", "placeholder-changed", "critical"),
        ("de", "{% if a %}Yes{% endif %}", "{% wenn a %}Ja{% endif %}", "placeholder-changed", "critical"),
        ("de", "Hello <%= name %>", "Hallo <%= Name %>", "placeholder-changed", "critical"),
        ("de", "%m/%d/%Y", "%d.%M.%Y", "placeholder-added", "critical"),
        ("de", "At %H:%M", "Um %H:%m", "placeholder-missing", "critical"),
        ("de", r"One\nTwo", r"Eins\ nZwei", "markup-lost", "minor"),
        ("de", "It is **very** hot.", "Es ist ** sehr ** heiß.", "markup-lost", "minor"),
        ("de", "Run `make` now.", "Starten Sie `make jetzt.", "markup-lost", "minor"),
        ("de", "![The logo](a/logo.png)", "[Das Logo](a/logo.png)", "markup-lost", "major"),
        ("de", "Read [this][faq].", "Lesen Sie [dies][Fragen].", "markup-lost", "minor"),
        ("de", "Cats &amp; dogs", "Katzen &amp Hunde", "markup-entity", "major"),
        ("de", "Read [this](docs/setup.md).", "Lesen Sie [dies](doku/start.md).", "address-changed", "minor"),
        ("sv", "Connect to tracker.org", "Anslut till bevakare.org", "address-changed", "minor"),
        ("de", "Start with --dry-run.", "Starten Sie mit --probelauf.", "code-changed", "major"),
        ("sr", "SHA-256 hash", "СХА‑256 дисперзија", "code-missing", "minor"),
        ("es", "Do you want to save?", "Desea guardar?", "punctuation-unopened", "minor"),
        ("zh", "Save it, then quit.", "保存文件,然后退出。", "punctuation-foreign", "minor"),
        ("ar", "Do you want to save?", "هل تريد الحفظ?", "punctuation-foreign", "minor"),
        ("de", "Save it?", "Speichern??", "punctuation-doubled", "minor"),
        ("sk", "Open the file.", "„Otvorte súbor.“", "punctuation-quoted", "minor"),
        ("sk", "Open the file.", "Slovak: Otvorte súbor.", "preamble", "major"),
        ("sk", "Open the file.", "Slovenčina: Otvorte súbor.", "preamble", "major"),
        ("sk", "Open the file now.", "Iste! Tu je preklad. Otvorte súbor.", "preamble", "major"),
        ("sk", "Open the zither case.", "Otvorte puzdro na <unk>.", "preamble", "major"),
        ("sk", "The coffee is too weak.", "Káva je príliš слабая.", "wrong-letters", "minor"),
        ("de", "The coffee is too weak.", "Der Kaffee ist zu 淡.", "wrong-letters", "minor"),
        ("he", "document-print-preview", "document-print-preview", "untranslated", "minor"),
        ("ru", "GNU General Public License", "GNU General Public License", "untranslated", "minor"),
        ("ru", "Show the GNOME options", "Show the GNOME options", "untranslated", "critical"),
    ],
)
def test_faulty(language, source, target, reason, severity):
    assert found(language, source, target) == [(reason, severity)]


def test_a_familiar_order_need_not_open_its_sentence():
    pairs = [
        ("Close the lid.", "Zatvorte veko."),
        ("Check the state of the filter.", "Skontrolujte stav filtra."),
        ("Unplug the appliance before cleaning.", "Pred čistením odpoj spotrebič."),
    ]
    assert kinds_in_document(pairs) == [[], [], ["formality"]]
