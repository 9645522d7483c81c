import pytest

from mtqa_plugin import check_files
from mtqa_plugin.checks.running import Checks
from mtqa_plugin.segment import Segment


def deviations(segments, disabled=()):
    with Checks(disabled).compare() as consistency:
        for index, segment in enumerate(segments):
            consistency.add(index, segment)
        return [(index, finding.details) for index, finding in consistency.findings()]


def job(source, *targets):
    return [Segment(source, target, "en", "sk", id=f"s{number}") for number, target in enumerate(targets)]


def test_the_rarer_wording_is_flagged_and_shown_the_usual_one():
    segments = job("Save changes", "Zachrániť zmeny", "Uložiť zmeny", "Uložiť zmeny")
    assert deviations(segments) == [(0, {"id": "s1", "other": "Uložiť zmeny"})]
    assert deviations(segments, ["inconsistent"]) == []


def test_copies_of_the_source_have_no_vote():
    source = "Save all the changes"
    assert deviations(job(source, "Uložiť všetky zmeny", source, source)) == []


def test_among_equals_the_first_is_the_usual_one_however_far_apart():
    first, last = job("Close the main valve.", "Zatvorte hlavný ventil.", "Zatvoriť hlavný ventil.")
    between = [Segment(f"Step {number}", f"Krok {number}") for number in range(5000)]
    assert deviations([first, *between, last]) == [(5001, {"id": "s0", "other": first.target})]


@pytest.mark.parametrize(
    ("source", "targets"),
    [
        ("Click the Start button.", ["Kliknite na „Štart“.", 'kliknite  na "S\u030ctart"']),
        ("Save as", ["&Uložiť ako", "Uložiť ako…", "Uložiť ako (&S)"]),
        ("Not found", ["Nenájdený", "Nenájdená", "Nenájdené"]),
        ("You have %d new files here", ["Máte %d nové súbory", "Máte %1$d nových súborov"]),
    ],
)
def test_harmless_variation_is_no_finding(source, targets):
    assert deviations(job(source, *targets)) == []


def test_other_languages_plural_forms_and_skipped_segments_are_not_compared():
    segments = [
        Segment("%d more days", "dni", "en", "sk", id="d[1]"),
        Segment("%d more days", "dňa", "en", "sk", id="d[2]"),
        Segment("Save it all", "Uložiť", "en", "sk"),
        Segment("Save it all", "Speichern", "en", "de"),
        Segment("Save it all", "Zachrániť", "en", "sk", skip="locked"),
    ]
    assert deviations(segments) == []


@pytest.mark.parametrize(
    ("source", "ids", "is_compared"),
    [
        ("Search", ("1", "2"), False),
        ("Search…", ("1", "2"), False),
        ("Stop!", ("1", "2"), True),
        ("Add Card", ("CreditCard.EditCard.Title", "add_card_button"), False),
        ("Add Card", ("unit1", "5f0c2abe-77de-4bca"), True),
        ("Add a card", ("CreditCard.EditCard.Title", "add_card_button"), True),
    ],
)
def test_the_shortest_strings_follow_their_context(source, ids, is_compared):
    targets = "Pridať kartu", "Nová karta"
    segments = [Segment(source, target, "en", "sk", id=key) for target, key in zip(targets, ids, strict=True)]
    assert bool(deviations(segments)) == is_compared


def test_the_variants_of_one_unit_are_not_compared():
    targets = "Zatvorte ventil.", "Uzavrite ventil."
    assert deviations([Segment("Close the valve.", t, "en", "sk", id="4", line=9) for t in targets]) == []


@pytest.mark.parametrize(
    ("first", "second", "severity"),
    [
        ("Turn the pump on.", "Turn the pump off.", "major"),
        ("On", "Off", "major"),
        ("The door is locked", "The door is unlocked", "major"),
        ("Don't open the cover.", "Open the cover.", "major"),
        ("Check that the filter is dry.", "Check that the seal is dry.", "minor"),
        ("The warranty does not cover wear.", "Never store the device in a damp place.", "minor"),
        ("_Delete", "Remove", None),
        ("Sign in to your account", "Log in to your account", None),
        ("Open the folder with your files.", "Open the directory with your files.", None),
        ("The name is not valid", "The name is invalid", None),
        ("Couldn't find the package", "Unable to locate package", None),
        ("Save Changes", "save changes…", None),
    ],
)
def test_one_translation_of_different_sources(first, second, severity):
    with Checks().compare() as consistency:
        for index, source in enumerate((first, second)):
            consistency.add(index, Segment(source, "Zapnite čerpadlo" + "." * index, "en", "sk"))
        found = [(index, each.severity, each.details["other"]) for index, each in consistency.findings()]
    assert found == ([(0, severity, second), (1, severity, first)] if severity else [])


def across(folder, **files):
    for name, rows in files.items():
        (folder / f"{name}.csv").write_text("\n".join(rows), "utf-8")
    return [
        (file.path.stem, each.segment.id, finding.message)
        for file in check_files(sorted(folder.iterdir()), model="none").files
        for each in file.assessments
        for finding in each.findings
        if finding.kind == "inconsistent"
    ]


def test_all_files_of_a_run_vote_and_a_broken_one_is_left_out(tmp_path):
    usual = "Close the valve.,Zatvorte ventil."
    found = across(
        tmp_path,
        a=["en,sk", "Open,Otvoriť", "Close the valve.,Uzavrite ventil."],
        b=["en,sk", '"broken'],
        c=["en,sk-SK", usual, usual],
        d=["en,cs", "Close the valve.,Zavřete ventil."],
    )
    assert found == [("a", "2", 'the same source is translated as "Zatvorte ventil." in segment 1 (c.csv)')]


def test_another_version_of_a_file_is_compared_only_with_itself(tmp_path):
    raw, edited = (
        [f"Go to step {n}.,{verb} na krok {n}." for n in range(30)] for verb in ("Choďte", "Prejdite")
    )
    found = across(tmp_path, a=["en,sk", *raw], b=["en,sk", *edited, "Go to step 1.,Teraz krok 1."])
    assert [place[:2] for place in found] == [("b", "31")]
