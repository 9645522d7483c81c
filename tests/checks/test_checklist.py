import pytest

from mtqa_plugin import MtqaError, check_file, check_segments
from mtqa_plugin.jobs.settings_file import find_settings
from mtqa_plugin.tables.sheets import write_rows

RULES = [
    ("Source", "Target", "Message", "Severity", "Must match", "Ignore case", "Language"),
    (r"\bpump", "čerpadl", "A pump is a {čerpadlo}", "Major", "yes", "x", ""),
    ("", r"\d{1,3}%", "Put a space before %", "", "must not", "", "Slovak"),
    ("Acme", "", "", "", "", "", ""),
    ("", "a", "Only for Czech", "", "", "", "cs"),
]


def broken(source, target, **options):
    found = check_segments(
        [(source, target)], source_language="en", target_language="sk", model="none", **options
    )
    return [(f.message, f.severity, f.start, f.end) for f in found[0].findings if f.kind == "checklist"]


@pytest.mark.parametrize("name", ["rules.csv", "rules.tsv", "rules.xlsx"])
def test_each_kind_of_rule(tmp_path, name):
    write_rows(path := tmp_path / name, RULES)
    assert broken("Pump on", "Zapnite pumpu", checklist=path) == [
        ("A pump is a {čerpadlo}", "major", None, None)
    ]
    assert broken("The pump runs", "Čerpadlo beží", checklist=path) == []
    assert broken("Up to 50%", "Do 50%", checklist=path) == [("Put a space before %", "minor", 3, 6)]
    assert broken("Ask Acme", "Spýtajte sa", checklist=[path])[0][0] == 'the checklist flags "Acme"'


def test_without_more_columns_a_row_describes_a_fault(tmp_path):
    (tmp_path / "rules.csv").write_bytes("source;target;message\npump;čerpačk;Not this\n".encode("cp1250"))
    (tmp_path / "mtqa.toml").write_text('checklist = "rules.csv"\nencoding = "cp1250"')
    settings = find_settings(tmp_path)
    assert broken("The pump", "Tá čerpačka", settings=settings) == [("Not this", "minor", 3, 10)]
    assert broken("The station", "Tá čerpačka", settings=settings) == []


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        (",(a,m,", "no regular expression"),
        (r",\d{1,3},m,minor", "more cells than the header"),
        (",a,m,huge", "must be minor, major or critical"),
        (",((a{999}){999}){999},m,", "repeats"),
        (",(a|aa)+$,m,", "does not finish on segment 1"),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, monkeypatch, row, fault):
    monkeypatch.setattr("mtqa_plugin.checks.checklist._SECONDS_A_SEARCH", [0.05])
    (path := tmp_path / "rules.csv").write_text(f"source,target,message,severity\n,b,m,\n{row}\n")
    with pytest.raises(MtqaError, match=rf"rules.csv:3: .*{fault}"):
        broken("Text", "a" * 60 + "!", checklist=path)


def test_a_checklist_is_never_written_over(tmp_path):
    write_rows(path := tmp_path / "rules.csv", RULES)
    (job := tmp_path / "job.csv").write_text("en,sk\nOpen,Otvoriť\n", "utf-8")
    for written in ({"report": path}, {"output": path}):
        with pytest.raises(MtqaError, match="which the check reads"):
            check_file(job, model="none", checklist=path, force=True, **written)
