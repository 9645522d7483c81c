"""Typography, carried-over text and a language model's habits: what is found, and how it is mended."""

import pytest

from mtqa_plugin import check_segments
from mtqa_plugin.checks.running import Checks
from mtqa_plugin.segment import Segment, Tag

CHECKS = Checks(["spelling", "length"])


def found(source, target, language="sk", **fields):
    return CHECKS.find(Segment(source, target, "en", language, **fields))


def kinds_in_document(pairs, language="sk"):
    results = check_segments(pairs, source_language="en", target_language=language, model="none", workers=1)
    return [
        [finding.reason for finding in each.findings if finding.kind != "inconsistent"] for each in results
    ]


@pytest.mark.parametrize(
    ("kind", "source", "target", "mended"),
    [
        ("spacing", "Close the door.", "Zatvorte  dvere.", "Zatvorte dvere."),
        ("spacing", "Stop, then wait.", "Zastavte , potom čakajte.", "Zastavte, potom čakajte."),
        ("spacing", "Stop, then wait.", "Zastavte,potom čakajte.", "Zastavte, potom čakajte."),
        ("spacing", "Your name: ", "Vaše meno:", "Vaše meno: "),
        ("spacing", " of the pages", "zo strán", " zo strán"),
        ("punctuation", "Close the door.", "Zatvorte dvere", "Zatvorte dvere."),
        ("punctuation", "Is the door closed?", "Sú dvere zatvorené.", "Sú dvere zatvorené?"),
        ("punctuation", "Page settings", "Nastavenia stránky.", "Nastavenia stránky"),
        ("punctuation", "Close the door.", "Zatvorte dvere..", "Zatvorte dvere."),
        ("repeated-word", "Put it on the shelf.", "Položte to na na policu.", "Položte to na policu."),
        ("capital", "Close the door.", "zatvorte dvere.", "Zatvorte dvere."),
        ("number-format", "It weighs 3.75 kg.", "Váži 3.75 kg.", "Váži 3,75 kg."),
        ("number-format", "It costs $2,400.50.", "Stojí 2,400.50 $.", "Stojí 2\xa0400,50 $."),
        ("number-format", "Pay by 3/4/2027 please.", "Zaplaťte do 3/4/2027.", "Zaplaťte do 4. 3. 2027."),
        (
            "address",
            "Open www.acme.org/shop now.",
            "Otvorte www.acme.org/obchod.",
            "Otvorte www.acme.org/shop.",
        ),
        ("address", "Write to sales@acme.org.", "Píšte na predaj@acme.org.", "Píšte na sales@acme.org."),
        ("code", "Use the filter KF-40B.", "Použite filter KF-40D.", "Použite filter KF-40B."),
        ("preamble", "Close the door.", "Preklad: Zatvorte dvere.", "Zatvorte dvere."),
        ("preamble", "Close the door.", "Zatvorte dvere. (Poznámka: preklad je voľný.)", "Zatvorte dvere."),
        ("markdown", "Close the door.", "Zatvorte **dvere**.", "Zatvorte dvere."),
        ("garbled", "Close the cabinet.", "Zatvorte skriÅˆu.", "Zatvorte skriňu."),
        ("garbled", "Close the door.", "Zatvorte dv\u0435re.", "Zatvorte dvere."),
    ],
)
def test_a_slip_is_found_and_its_replacement_mends_it(kind, source, target, mended):
    (finding,) = found(source, target)
    assert finding.kind == kind
    assert target[: finding.start] + finding.replacements[0] + target[finding.end :] == mended


@pytest.mark.parametrize(
    ("kind", "source", "target", "marked"),
    [
        ("brackets", "Close it (see below).", "Zatvorte to (pozri nižšie.", "("),
        ("brackets", 'Press "Start" now.', "Teraz stlačte „Štart.", "„"),
        ("name", "Ask Anna Becker today.", "Dnes sa spýtajte Anny Backerovej.", "Backerovej"),
        (
            "formality",
            "Open the lid and check your filter.",
            "Otvorte veko a skontrolujte tvoj filter.",
            "tvoj",
        ),
        ("formality", "Open the lid. Check the filter.", "Otvorte veko. Skontroluj filter.", "Skontroluj"),
    ],
)
def test_a_slip_without_a_sure_replacement_is_pointed_at(kind, source, target, marked):
    assert [(each.kind, target[each.start : each.end]) for each in found(source, target)] == [(kind, marked)]


@pytest.mark.parametrize(
    ("language", "source", "target"),
    [
        ("fr", "Is it ready? Note: wait!", "Est-ce prêt ? Remarque : attendez !"),
        ("fr", '"I was moved."', "«\u2009J’ai été ému.\u2009»"),
        ("fr", "We remember it well.", "Nous nous en souvenons bien."),
        ("de", "The woman who has the key.", "Die Frau, die die Schlüssel hat."),
        ("el", "Is the door closed?", "Είναι κλειστή η πόρτα;"),
        ("ja", "Close the door.", "ドアを閉めてください。"),
        ("sk", "Monday", "pondelok"),
        ("sk", "The iPhone is ready.", "iPhone je pripravený."),
        ("sk", "Name:  value", "Názov:  hodnota"),
        ("sk", "Step one: wait.", "Najprv počkajte :)."),
        ("sk", "See section 2.5 for Android 4.4 phones.", "Telefóny s Androidom 4.4 opisuje časť 2.5."),
        ("es-MX", "It weighs 3.75 kg.", "Pesa 3.75 kg."),
        ("sk", "See https://acme.org/en/help.", "Pozrite https://acme.org/sk/help."),
        ("sk", 'See <a href="http://acme.org/">help</a>.', 'Pozrite <a href="http://acme.org/">pomoc</a>.'),
        ("sk", "Buy it on Amazon.com today.", "Kúpte si to dnes na Amazon.come."),
        ("sk", "An address such as name@acme.org", "Adresa ako meno@firma.sk"),
        ("de", "Compare FILE1 with FILE2.", "Vergleicht DATEI1 mit DATEI2."),
        ("sk", "The translation is ready - send it.", "Preklad je hotový: pošlite ho."),
        ("sk", "Close the **door**.", "Zatvorte **dvere**."),
        ("sk", "FIVE DAYS", "PÄŤ DNÍ"),
        ("pt", "THE APPLE IS RED", "A MAÇÃ É VERMELHA"),
        ("ru", "Charge the iPhone.", "Зарядите iPhone."),
        ("sk", "Check the spring once a year.", "Raz ročne skontrolujte pružinu."),
        ("sk", 'You will hear "your turn".', "Budete počuť „tvoj ťah“."),
    ],
)
def test_sound_text_is_left_alone(language, source, target):
    assert found(source, target, language) == []


def test_spaces_around_a_tag_are_no_double_space():
    tags = {"source_tags": (Tag(5, "empty", "1"),), "target_tags": (Tag(8, "empty", "1"),)}
    assert found("Press it now.", "Stlačte  teraz.", **tags) == []


def test_without_a_source_only_what_needs_none_is_checked():
    assert [finding.kind for finding in found("", "zatvorte  dvere (hneď")] == ["spacing", "brackets"]


@pytest.mark.parametrize(
    ("language", "polite", "familiar"),
    [
        ("sk", "Váš účet je pripravený.", "Tvoj účet je pripravený."),
        ("cs", "Váš účet je připraven.", "Tvůj účet je připraven."),
        ("de", "Jetzt ist Ihr Konto bereit.", "Jetzt ist dein Konto bereit."),
        ("fr", "Votre compte est prêt.", "Ton compte est prêt."),
        ("es", "Su cuenta está lista.", "Tu cuenta está lista."),
    ],
)
def test_familiar_address_is_a_finding_in_a_polite_document_only(language, polite, familiar):
    def reasons(*targets):
        return kinds_in_document([("Your account is ready.", target) for target in targets], language)

    assert reasons(polite, familiar, polite) == [[], ["formality"], []]
    assert reasons(familiar, familiar, polite) == [[], [], []]


def test_quotation_marks_are_compared_with_the_rest_of_the_document():
    def reasons(*marks):
        return kinds_in_document([('Press "Start".', f"Stlačte {a}Štart{b}.") for a, b in marks])

    assert reasons("„“", '""', "„“") == [[], ["quotes"], []]
    assert reasons('""', '""') == [[], []]
    assert reasons(*['""'] * 12) == [["quotes-straight"], *[[]] * 11]
