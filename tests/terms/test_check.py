import pickle

import pytest

from mtqa_plugin.checks.terms import check_terms, is_kept_whole
from mtqa_plugin.measures.measurer import Measurer
from mtqa_plugin.segment import Link, Segment
from mtqa_plugin.wording import Wording

GLOSSARY = """en,sk,forbidden,POS,DNT
valve,ventil,klapka,noun,
safety valve,poistka,,,
damper,klapka,,,
check valve,spätná klapka,,,
seal,tesnenie,,noun,
seal,plomba,,noun,
screw,skrutka,,,
filter,filter,olejový filter,,
issue,vydať,,verb,
sign,podpísať,,verb,
enable,"povoliť, zapnúť",,verb,
encrypt,(za)šifrovať,,verb,
pressure,tlak,,,
brake fluid,brzdová kvapalina,,,
fluid level,hladina kvapaliny,,,
relay,relé,,,
Server,Server,,,
Windows,Windows,,,
IT,informatika,,,
email,e-mail,email,,
AquaLink,,,,yes
,,užívateľ,,
"""


@pytest.fixture
def said(termbase_from):
    termbase = termbase_from(GLOSSARY)

    def say(source, target, language="en", links=(), **fields):
        findings = check_terms(Segment(source, target, "en", "sk", **fields), termbase, links)
        return [Wording(language).message(finding) for finding in findings]

    return say


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Open both valves.", "Otvorte oba ventily."),
        ("Check the safety valve.", "Skontrolujte poistku."),
        ("Check the seal.", "Skontrolujte plombu."),
        ("Seal the opening.", "Uzavrite otvor."),
        ("The opening is sealed.", "Otvor je uzavretý."),
        ("You must screw it on.", "Musíte to pritiahnuť."),
        ("Report Site Issue", "Nahlásiť problém so stránkou"),
        ("We will fix this issue.", "Tento problém opravíme."),
        ("Technical issues", "Technické problémy"),
        ("This will sign you out.", "Týmto sa odhlásite."),
        ("Sign up", "Registrácia"),
        ("Enable sync", "Zapnite synchronizáciu"),
        ("It is encrypted.", "Je to zašifrované."),
        ("the valve's seat", "ventilové sedlo"),
        ("the pressure vessel", "tlaková nádoba"),
        ("brake fluid level", "stav brzdovej kvapaliny"),
        ("Close the damper.", "Zatvorte klapku."),
        ("Close the flap.", "Zatvorte spätnú klapku."),
        ("Try Firefox Relay now.", "Vyskúšajte Firefox Relay."),
        ("Restart the server.", "Reštartujte server."),
        ("Close all windows and lock it.", "Zatvorte všetky okná a zamknite."),
        ("Help for AquaLink", "Pomocník k AquaLinku"),
        ("Start AquaLink", "SPUSTIŤ AQUALINK"),
        ("Set {valve} in valve.xml", "Nastavte {valve} v súbore valve.xml"),
        ("Open the valve.", " "),
        ("Send an email.", "Pošlite e-mail."),
        ("Write to us.", "Pošlite nám e-mail."),
    ],
)
def test_sound_translations_pass(said, source, target):
    assert said(source, target) == []


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Open the valve, then the valves.", "Otvorte kohút.", ['use "ventil" for "valve"']),
        ("Both valves", "Poloha klapiek", ['use "ventil" for "valve"', '"klapiek" is forbidden']),
        ("Two valves, one valve", "Dva ventily, jedna klapka", ['"klapka" is forbidden']),
        ("the safety valve", "bezpečnostný ventil", ['use "poistka" for "safety valve"']),
        (
            "Change the filter.",
            "Vymeňte olejový filter.",
            ['"olejový filter" is forbidden'],
        ),
        ("by email", "emailom", ['use "e-mail" for "email"', '"emailom" is forbidden']),
        ("Issue a permit.", "Udeľte povolenie.", ['use "vydať" for "issue"']),
        ("Enable sync", "Spustite synchronizáciu", ['use "povoliť" for "enable"']),
        ("Raise the pressure.", "Zvýšte tlakovú nádobu.", ['use "tlak" for "pressure"']),
        ("Ask the IT staff.", "Opýtajte sa správcov.", ['use "informatika" for "IT"']),
        ("Add people.", "Pridajte užívateľov.", ['"užívateľov" is forbidden']),
        ("Start AquaLink.", "Spustite VodnéSpojenie.", ['keep "AquaLink" untranslated']),
        ("Start AquaLink.", "Spustite Aqualink.", ['write "AquaLink", not "Aqualink"']),
        ("Works in Windows.", "Funguje vo windowse.", ['write "Windows", not "windowse"']),
    ],
)
def test_faults_are_said_once(said, source, target, expected):
    assert said(source, target) == expected


def test_messages_in_slovak(said):
    assert said("Both valves", "Poloha klapiek", "sk") == [
        "pre „valve“ použite „ventil“",
        "výraz „klapiek“ je zakázaný",
    ]


def test_protected_text_demands_nothing(said):
    assert said("Type valve here", "Sem napíšte valve", protected=((5, 10),)) == []


def test_places_count_in_the_text_as_written(termbase_from):
    segment = Segment("😀 Both val&ves", "😀 Poloha kla&piek", "en", "sk")
    for finding in check_terms(segment, pickle.loads(pickle.dumps(termbase_from(GLOSSARY)))):
        assert segment.target[finding.start : finding.end] == "kla&piek"
        assert segment.source[finding.source_start : finding.source_end] == "val&ves"
    assert finding.kind == "term-forbidden"


def test_links_say_what_was_written_instead(said):
    texts = "Open the valve.", "Otvorte kohút."
    assert said(*texts, links=[Link(9, 14, 8, 13, 0.9)]) == ['"valve" became "kohút"; use "ventil"']
    assert said(*texts, links=[Link(9, 14, 8, 13, 0.3)]) == ['use "ventil" for "valve"']
    copied = said("Open the valve.", "Otvorte valve.", links=[Link(9, 14, 8, 13, 0.9)])
    assert copied == ['"valve" is not translated; use "ventil"']


@pytest.mark.parametrize(
    ("source", "target", "without_links", "with_links"),
    [
        ("Close the flap.", "Zatvorte klapku.", ['"klapku" is forbidden'], []),
        (
            "Open the valve and close the flap.",
            "Otvorte ventil a zatvorte klapku.",
            ['"klapku" is forbidden'],
            [],
        ),
        (
            "Open the valve slowly.",
            "Pomaly otvorte kohút.",
            ['use "ventil" for "valve"'],
            ['"valve" became "kohút"; use "ventil"'],
        ),
        ("Add a user.", "Pridajte užívateľa.", ['"užívateľa" is forbidden'], ['"užívateľa" is forbidden']),
    ],
)
def test_with_the_encoder(said, source, target, without_links, with_links):
    links = Measurer(["similarity_mean"]).measure([Segment(source, target, "en", "sk")])[0].links
    assert said(source, target) == without_links
    assert said(source, target, links=links) == with_links


def test_a_segment_that_repeats_a_fault_thousands_of_times(said):
    assert said("the valve " * 3000, "tá klapka " * 3000) == [
        'use "ventil" for "valve"',
        '"klapka" is forbidden',
    ]


def test_a_glossary_in_capitals_demands_none(termbase_from):
    termbase = termbase_from("EN;SK\nPUMP;ČERPADLO\n")
    assert not check_terms(Segment("Stop the pump.", "Zastavte čerpadlo.", "en", "sk"), termbase)
    assert check_terms(Segment("Stop the pump.", "Zastavte motor.", "en", "sk"), termbase)


def test_a_german_verb_is_not_its_noun(termbase_from):
    termbase = termbase_from("de,en\nKlemme,clamp\n")
    assert not check_terms(Segment("Das Ventil kann klemmen.", "The valve can stick.", "de", "en"), termbase)
    assert check_terms(Segment("Lösen Sie die Klemmen.", "Loosen the clips.", "de", "en"), termbase)


def test_a_regions_own_terms_displace_another_regions(termbase_from):
    termbase = termbase_from("en,pt-PT,pt-BR\nscreen,ecrã,tela\nfile,ficheiro,\n")
    assert check_terms(Segment("screen", "ecrã", "en-GB", "pt-BR"), termbase)[0].details["wanted"] == "tela"
    assert not check_terms(Segment("file", "arquivo", "en", "pt-BR"), termbase)
    assert not check_terms(Segment("screen", "ecrã", "en", "pt"), termbase)


@pytest.mark.parametrize(
    ("language", "entry", "source", "target", "alarms"),
    [
        ("sk", "light,kontrolka", "The bag is very light.", "Taška je veľmi ľahká.", 0),
        ("sk", "hot,horúci", "The pipe is very hot.", "Rúra je veľmi teplá.", 1),
        ("sk", "record,záznam", "The app records your calls.", "Aplikácia nahráva vaše hovory.", 0),
        ("sk", "record,záznam", "Delete the call records.", "Odstráňte zápisy hovorov.", 1),
        ("ru", "window,окно", "Install Windows 11.", "Установите Windows 11.", 0),
        ("ru", "window,окно", "Close all windows.", "Закройте все windows.", 1),
        ("cs", "download,stáhnout", "Downloading the invoice", "Stahování faktury", 0),
        ("cs", "animal,zvíře", "Avoid animal products.", "Vyhněte se zvířecím produktům.", 0),
        ("fi", "lid,kansi", "Put it on the lid.", "Laita se kannelle.", 0),
        ("ko", "open,열다", "Open the file.", "파일을 여세요.", 0),
        ("lt", "drive train,varantysis mechanizmas", "Drive train parts", "Varančiojo mechanizmo dalys", 0),
        ("lt", "socket,lizdas", "the socket wrench", "lizdinio rakto", 0),
        ("lv", "square drive,četrstūra uzgalis", "Move the square drive.", "Virziet četrstūraino uzgali.", 0),
    ],
)
def test_other_uses_and_rarer_forms(termbase_from, language, entry, source, target, alarms):
    termbase = termbase_from(f"en,{language}\n{entry}\n")
    assert len(check_terms(Segment(source, target, "en", language), termbase)) == alarms


@pytest.mark.parametrize(
    ("text", "expected"), [("AquaLink 2", True), ("Server", True), ("Open AquaLink", False), ("valve", False)]
)
def test_a_segment_of_kept_terms_may_be_copied(termbase_from, text, expected):
    assert is_kept_whole(Segment(text, text, "en", "sk"), termbase_from(GLOSSARY)) == expected
