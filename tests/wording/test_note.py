from mtqa_plugin.segment import Finding, Segment, Suspect
from mtqa_plugin.wording import Wording
from mtqa_plugin.wording.note import Guess, urgency, write_note

SEGMENT = Segment("The report on the valves was not sent.", "Správa klapiek bol odoslaný.")
FORBIDDEN = Finding("term-forbidden", "major", '"klapiek" is forbidden', 7, 14)
AGREEMENT = Suspect(15, 27, "predication", 0.7)


def guess(suspects=(AGREEMENT,), risk=0.64, categories=("predication",)):
    return Guess(risk, categories, suspects)


def note(findings=(), doubt=None, language="en"):
    return write_note(SEGMENT, sorted(findings, key=urgency), doubt, Wording(language))


def test_facts_come_first_and_then_the_guess():
    missing = Finding("term-missing", "major", 'use "ventil" for "valve"')
    assert note([FORBIDDEN, missing], guess()) == (
        'use "ventil" for "valve"; "klapiek" is forbidden. '
        'Likely error (64%): agreement or tense error near "bol odoslaný".'
    )


def test_a_graver_finding_comes_earlier():
    assert note([FORBIDDEN, Finding("number", "critical", "10 became 16")]).startswith("10 became 16; ")


def test_the_note_shows_the_risk_that_decided_and_a_category_without_words():
    assert note(doubt=guess((), 0.9, ["compound"])) == "Likely error (90%): error in linking clauses."
    assert note(doubt=guess((), 0.3, ["any"])) == "Possible error (30%)."


def test_the_worst_word_comes_first():
    assert note(doubt=guess([AGREEMENT, Suspect(0, 6, "lexical", 0.9)])) == (
        'Likely error (64%): error of meaning or word choice near "Správa"; '
        'agreement or tense error near "bol odoslaný".'
    )


def test_a_guess_is_never_certain():
    assert "(99%)" in note(doubt=guess(risk=0.9999))


def test_the_guess_does_not_repeat_a_finding():
    assert note([FORBIDDEN], guess([Suspect(7, 14, "lexical", 0.9)])) == '"klapiek" is forbidden.'


def test_no_guess_on_a_segment_that_must_be_redone():
    assert (
        note([Finding("untranslated", "critical", "not translated", reason="untranslated")], guess())
        == "not translated."
    )
    assert "Likely" in note([Finding("untranslated", "major", "a phrase is not translated")], guess())


def test_many_findings_are_cut_short():
    findings = [Finding("number", "major", f"{n} is missing") for n in range(30)]
    assert note(findings) == "0 is missing; 1 is missing; 2 is missing; 3 is missing; and 26 more."


def test_slovak():
    assert (
        note(doubt=guess(), language="sk-SK")
        == "Pravdepodobne chyba (64 %): chyba v zhode alebo čase pri „bol odoslaný“."
    )
