import json
import re
import shutil
import subprocess

import pytest

from mtqa_plugin import check_file
from mtqa_plugin.jobs.baseline import problems_in
from tests.checks.test_software_strings import found_in

SLOVAK = "nplurals=3; plural=n==1 ? 0 : n>=2 && n<=4 ? 1 : 2;"


RUSSIAN = "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10||n%100>=20) ? 1 : 2;"


BY_FLAG = [
    ("c", "Sent %zu of %-8s", "Poslané %zu z %s", True),
    ("c", "Sent %zu", "Poslané %u", False),
    ("c", "Sent %<PRIu32>", "Poslané", False),
    ("c", "Got %.*s in %s", "V %3$s je %2$.*1$s", True),
    ("c", "Got %s in %s", "V %2$s je %s", False),
    ("c", "Got %s in %s", "V %2$s", False),
    ("c", "Failed: %m", "Zlyhalo", True),
    ("c", "At %d%%", "Na %d %", False),
    ("c", "At %d%% full", "Na %d % plné", False),
    ("c", "At %d percent", "Na %Id %%", True),
    ("c", "Row %d\n", "Riadok %d", False),
    ("objc", "Open %@", "Otvoriť %s", False),
    ("python", "Got %(a)d and %(b)r", "%(b)s a %(a)i", True),
    ("python", "Got %(a)s", "Máte %(a)", False),
    ("python", "Got %(a)s", "Máte %(a)s %s", False),
    ("python-brace", "Got {a} {{x}}", "Máte {a} {{y}}", True),
    ("python-brace", "Got {a}", "Máte { a }", False),
    ("csharp", "On {0:MMM d}", "Dňa {0:d.M.}", True),
    ("csharp", "On {0}", "Dňa {0}}", False),
    ("java", "Drop {0}", "Zmazať ''{0}''", True),
    ("java", "Drop {0}", "Zmaž' {0}", False),
    ("java", "{0,choice,0#none|1<{1} left}", "{0,choice,0#nič|1<ešte}", False),
    ("java-printf", "Got %,d%n", "Máte %d", True),
    ("java-printf", "At %tH", "O %s", False),
    ("php", "Hi %s %d", "Ahoj %2$d %1$s", True),
    ("ruby", "Hi %<a>s %{b}", "Ahoj %<a>s", False),
    ("sh", "No $file", "Chýba ${file}", True),
    ("sh", "No $file", "Chýba $subor", False),
    ("qt", "Row %12", "Riadok %1", False),
    ("no-c", "Now 5 %sale", "Teraz zľava 5 %", True),
]


def catalogue(folder, entries, language="sk", forms=SLOVAK):
    header = f"Language: {language}\nContent-Type: text/plain; charset=UTF-8\nPlural-Forms: {forms}\n"
    path = folder / "app.po"
    path.write_text("\n\n".join([f'msgid ""\nmsgstr {json.dumps(header)}', *entries]) + "\n", "utf-8")
    return path


def plural(singular, general, *forms, flag="c-format"):
    lines = [f'msgstr[{index}] "{form}"' for index, form in enumerate(forms)]
    return "\n".join([f"#, {flag}", f'msgid "{singular}"', f'msgid_plural "{general}"', *lines])


@pytest.fixture
def flagged(tmp_path):
    quoted = json.JSONEncoder(ensure_ascii=False).encode
    entries = [
        f'#, {flag}-format\nmsgctxt "{number}" msgid {quoted(source)} msgstr {quoted(target)}'.replace(
            '" msg', '"\nmsg'
        )
        for number, (flag, source, target, _) in enumerate(BY_FLAG)
    ]
    return catalogue(tmp_path, entries)


FAULTY = [number for number, (*_, is_sound) in enumerate(BY_FLAG) if not is_sound]


def test_a_flag_names_the_syntax(flagged):
    found = [(int(id), severity) for id, reason, severity in found_in(flagged) if "placeholder" in reason]
    assert found == [(number, "critical") for number in FAULTY]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs GNU gettext")
def test_msgfmt_gives_the_same_verdicts(flagged):
    errors = subprocess.run(
        ["msgfmt", "--check-format", "-o-", flagged], capture_output=True, check=False
    ).stderr
    assert sorted({(int(line) - 4) // 5 for line in re.findall(rb"\.po:(\d+):", errors)}) == FAULTY


@pytest.mark.parametrize(
    ("language", "entry", "expected"),
    [
        ("sk", plural("%d day", "%d days", "1 deň", "%d dni", "%d dní"), []),
        ("ru", plural("A day", "%d days", "%d день", "%d дня", "%d дней"), []),
        (
            "ru",
            plural("A day", "%d days", "День", "%d дня", "%d дней"),
            [("1[0]", "placeholder-count", "critical")],
        ),
        ("sk", plural("%d day", "%d days", "deň", "dni", "%d dní"), [("1[1]", "placeholder-count", "minor")]),
        ("sk", plural("%d day", "%d days", "%d deň", "%d dni"), [("1[1]", "placeholder-form", "critical")]),
        ("sk", plural("%d day", "%d days", "%d deň", "", "%d dní"), [("1[1]", "empty", "critical")]),
        (
            "sk",
            plural("Day", "Days", "Deň", "Dni", "Dni", "Dni"),
            [("1[3]", "placeholder-forms", "critical")],
        ),
        (
            "sk",
            plural("%d in %s", "%d in %s", "Jeden v %s", "%d v %s", "%d v %s"),
            [("1[0]", "placeholder-missing", "critical")],
        ),
    ],
)
def test_the_header_says_which_counts_a_form_serves(tmp_path, language, entry, expected):
    assert (
        found_in(catalogue(tmp_path, [entry], language, SLOVAK if language == "sk" else RUSSIAN)) == expected
    )


@pytest.mark.parametrize("forms", ["nplurals=INTEGER; plural=EXPRESSION;", "nplurals=3; plural=n/0;", ""])
def test_a_header_without_a_usable_formula_gives_way_to_the_language(tmp_path, forms):
    path = catalogue(tmp_path, [plural("%d day", "%d days", "День", "%d дня", "%d дней")], "ru", forms)
    assert found_in(path) == [("1[0]", "placeholder-count", "critical")]


def test_a_fuzzy_entry_is_not_translated_and_a_stale_one_is_not_checked(tmp_path):
    stale = '#, fuzzy, c-format\n#| msgid "Open"\nmsgid "Open %s"\nmsgstr "Otvoriť"'
    path = catalogue(tmp_path, [stale, '#, fuzzy, c-format\nmsgid "Save %s"\nmsgstr "Uložiť"'])
    assert found_in(path) == [("2", "placeholder-missing", "critical")]
    problems = problems_in(check_file(path, model="none"))
    assert [each.segment.id for each in problems if each.kind == "not-translated"] == ["1", "2"]


def test_a_context_permits_another_translation(tmp_path):
    entry = 'msgctxt "{}"\nmsgid "You were invited to a call"\nmsgstr "Boli ste {} na hovor"'
    assert found_in(catalogue(tmp_path, [entry.format("f", "pozvaná"), entry.format("m", "pozvaný")])) == []
