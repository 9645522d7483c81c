import pytest

from mtqa_plugin.rules import Rules
from mtqa_plugin.segment import Segment


def deviations(segments, disabled=()):
    with Rules(disabled).consistency() as consistency:
        for index, segment in enumerate(segments):
            consistency.add(index, segment)
        return [(index, finding.details) for index, finding in consistency.findings()]


def job(source, *targets):
    return [Segment(source, target, "en", "sk", id=f"s{number}") for number, target in enumerate(targets)]


def test_the_rarer_wording_is_flagged_and_shown_the_usual_one():
    segments = job("Save", "Zachrániť", "Uložiť", "Uložiť")
    assert deviations(segments) == [(0, {"id": "s1", "other": "Uložiť"})]
    assert deviations(segments, ["inconsistent"]) == []


def test_among_equals_the_first_is_the_usual_one_however_far_apart():
    first, last = job("Close the main valve.", "Zatvorte hlavný ventil.", "Zatvoriť hlavný ventil.")
    between = [Segment(f"Step {number}", f"Krok {number}") for number in range(5000)]
    assert deviations([first, *between, last]) == [(5001, {"id": "s0", "other": first.target})]


@pytest.mark.parametrize(
    ("source", "targets"),
    [
        ("Click the Start button.", ["Kliknite na „Štart“.", 'kliknite  na "S\u030ctart"']),
        ("Save", ["&Uložiť", "Uložiť…", "Uložiť (&S)"]),
        ("New", ["Nový", "Nová", "Nové"]),
        ("You have %d new files here", ["Máte %d nové súbory", "Máte %1$d nových súborov"]),
    ],
)
def test_harmless_variation_is_no_finding(source, targets):
    assert deviations(job(source, *targets)) == []


def test_other_languages_plural_forms_and_skipped_segments_are_not_compared():
    segments = [
        Segment("days", "dni", "en", "sk", id="d[1]"),
        Segment("days", "dňa", "en", "sk", id="d[2]"),
        Segment("Save", "Uložiť", "en", "sk"),
        Segment("Save", "Speichern", "en", "de"),
        Segment("Save", "Zachrániť", "en", "sk", skip="locked"),
    ]
    assert deviations(segments) == []
