from mtqa_plugin import Assessment, Finding, Probability, Segment, Suspect
from mtqa_plugin.plugins.underlines import underlines
from mtqa_plugin.wording import Wording

SEGMENT = Segment("The pump runs fast.", "Čerpadlo bežia pomaly.")


def shown(findings=(), suspects=()):
    risk, doubted = {"any": Probability(0.8, 0.7, 0.9)}, tuple(each.category for each in suspects)
    marks = underlines(Assessment(SEGMENT, risk, suspects, findings, doubted=doubted), Wording())
    return [(SEGMENT.target[each.start : each.end], each.message, *each.replacements) for each in marks]


def test_each_suspect_is_underlined_unless_a_finding_explains_it():
    suspects = Suspect(9, 14, "predication", 0.7), Suspect(15, 21, "lexical", 0.6)
    assert shown((Finding("term-forbidden", "major", "banned", 15, 21),), suspects) == [
        ("pomaly", "banned"),
        ("bežia", 'Likely error (80%): agreement or tense error near "bežia"'),
    ]


def test_a_place_between_characters_takes_one_along():
    findings = [Finding("spacing", "minor", "add", at, at, replacements=(",",)) for at in (0, 8)]
    assert shown(tuple(findings)) == [("Č", "add", ",Č"), ("o", "add", "o,")]
