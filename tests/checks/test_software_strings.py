import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtqa_plugin import check_file
from mtqa_plugin.checks.running import Checks
from mtqa_plugin.language.syntax.detection import BY_FLAG
from mtqa_plugin.segment import Segment
from mtqa_plugin.wording import Wording

CHECKS = Checks()


def syntax_faults(source, target, language="sk", **fields):
    findings = CHECKS.find(Segment(source, target, "en", language, **fields))
    return [
        (each.reason, each.severity) for each in findings if each.kind in ("placeholder", "tags", "markup")
    ]


def found_in(path, **options):
    assessments = check_file(path, model="none", workers=1, **options).assessments
    return [(each.segment.id, one.reason, one.severity) for each in assessments for one in each.findings]


@pytest.mark.parametrize(
    ("language", "source", "target"),
    [
        ("tr", "{done}% sent", "%{done} gönderildi"),
        ("tr", "{{done}}% sent", "%{{done}} gönderildi"),
        ("de", "50% off %s", "50 % Rabatt auf %s"),
        ("de", "See http://a.example/x%20y%2Fe", "Siehe http://a.example/de"),
        ("hu", "%e %b %Y", "%Y. %b. %-d."),
        ("de", "%I:%M %p", "%H:%M"),
        ("de", "%m/%d", "%-e.%-m."),
        ("fr", "Pay ${price} now", "Payez {price} $"),
        ("tr", "Save 20% on %1", "%1 için %20 indirim"),
        ("cs", "{n} days", "{n, plural, one {den} few {# dny} other {# dní}}"),
        ("de", "%ux%u at %ld%%", "%u × %u bei %ld %%"),
        ("fi", "Close %1", "Sulje %1|/|Sulje $[taivuta %1 %2]"),
        ("fr", "Don''t drop {0}", "N''ôtez pas {0}"),
        ("fr", "Drop '{name}'", "L'objet '{name}'"),
        ("sk", "Use { -brand }", 'Použite { -brand(case: "acc") }'),
        ("sk", "{ $n } tabs", "{ $n ->\n [one] Jedna karta\n *[other] { $n } kariet\n}"),
        ("ja", "{n, plural, one {# day} other {# days}}", "{n}日"),
        (
            "sk",
            "{n, plural, one {# day} other {# days}}",
            "{n, plural, =1 {deň} few {# dni} other {{n} dní}}",
        ),
        ("sk", "{g, select, female {Her} other {Their}} file", "{g, select, other {Súbor}}"),
        ("cs", "One cat|%count% cats", "Jedna kočka|%count% kočky|%count% koček"),
        ("ja", "{{ n }} cat left.|{{ n }} cats left.", "残り{{ n }}匹"),
        ("ru", "{0} No cats|{1} One cat|]1,Inf[ %count% cats", "{0} Нет|{1} Один|]1,Inf[ Котов: %count%"),
        ("de", '<a href="/a" title="Go">Go</a>', "<a title='Los' href='/de/a'>Los</a>"),
        ("de", "Give <a number> or <code>", "Nennen Sie <eine Zahl> oder <Code>"),
        ("de", "[Help](/help) on :ref:`setup <a-b>`", ":ref:`Einrichtung <a-b>`: [Hilfe](/de/help)"),
        ("fr", "<b>Name</b>:", "<b>Nom</b>&nbsp;:"),
    ],
)
def test_sound_strings(language, source, target):
    assert syntax_faults(source, target, language) == []


@pytest.mark.parametrize(
    ("language", "source", "target", "quotes"),
    [
        (
            "ja",
            "You have %count% new message waiting here.|You have %count% new messages waiting here.",
            "新着メッセージが%count%件あります。",
            [],
        ),
        ("de", "Due on {0:dd MMM} at %.1f", "Fällig am {0:d.M.} um %.2f", []),
        (
            "de",
            "{n, plural, one {# of 30} other {# of 30}}",
            "{n, plural, one {1 von 30} other {# von 40}}",
            ["40"],
        ),
    ],
)
def test_number_and_length_compare_the_right_forms(language, source, target, quotes):
    findings = CHECKS.find(Segment(source, target, "en", language))
    assert [target[each.start : each.end] for each in findings] == quotes


DAYS = "{n, plural, one {# day} other {# days}}"


@pytest.mark.parametrize(
    ("language", "source", "target", "reason", "severity"),
    [
        ("de", "%d%% used", "%d% belegt", "placeholder-percent", "critical"),
        ("de", "Hi %first_name%!", "Hallo %vorname%!", "placeholder-changed", "critical"),
        ("de", "Hi %{name}", "Hallo {name}", "placeholder-missing", "critical"),
        ("de", "Hi %s", "Hallo %S", "placeholder-changed", "critical"),
        ("de", "Hi {0}", "Hallo { 0 }", "placeholder-missing", "critical"),
        ("de", "Go on to", "Weiter zu %{site}", "placeholder-added", "critical"),
        ("de", "%s or %s", "%s, %s oder %s", "placeholder-surplus", "critical"),
        ("de", "See [help](/help)", "Siehe Hilfe](/help)", "markup-lost", "major"),
        ("de", "Run ``make``", "Starten Sie ``make`", "markup-lost", "minor"),
        ("de", "%n file(s)", "Dateien", "placeholder-missing", "critical"),
        ("de", "%d %B", "%d. % B", "placeholder-broken", "critical"),
        ("fr", "Don''t drop {0}", "N'ôtez pas {0}", "placeholder-quoted", "critical"),
        ("fr", "{n, number} by {who}", "{n, number} d'{who}", "placeholder-quoted", "critical"),
        ("de", "{ NUMBER($size) } free", "frei", "placeholder-missing", "critical"),
        ("de", "{ $n } tabs", "{ $n -> [one] Tab [other] { $n } Tabs }", "placeholder-broken", "critical"),
        ("cs", DAYS, "{n, plural, one {# den} other {# dní}}", "placeholder-form", "major"),
        ("de", DAYS, "{n, plural, one {# Tag} other {Tage}}", "placeholder-count", "major"),
        ("hr", DAYS, "{n, plural, one {dan} few {# dana} other {# dana}}", "placeholder-count", "major"),
        (
            "de",
            "{s, select, on {On} other {Off}}",
            "{s, select, an {An} other {Aus}}",
            "placeholder-key",
            "critical",
        ),
        ("pl", "%count% cat|%count% cats", "%count% kot|%count% koty", "placeholder-form", "critical"),
        ("de", "%count% cat|%count% cats", "%count% Katze|Katzen", "placeholder-count", "major"),
        ("de", '<a href="/a">Go</a>', "<a href=„/a“>Los</a>", "tags-damaged", "critical"),
        ("de", '<a href="/a">Go</a>', '<a href="/a>Los</a>', "tags-damaged", "critical"),
        ("de", '<a href="/a">Go</a>', "<a>Los</a>", "tags-attribute", "major"),
        ("de", '<p class="note">Go</p>', '<p class="Notiz">Los</p>', "tags-attribute", "major"),
        ("de", "<b>Go</b>", "<b>Los", "tags-missing", "critical"),
        ("de", "<b>Go</b>", "Los", "tags-missing", "minor"),
        ("de", "See [help](/help)", "Siehe [Hilfe] (/help)", "markup-lost", "major"),
        ("de", "See :doc:`setup`", "Siehe :doc:`Einrichtung`", "markup-lost", "major"),
        ("de", "About &brandName;", "Über &Markenname;", "markup-lost", "major"),
        ("de", 'Press "Go"', "Drücken Sie &quot;Los&quot;", "markup-entity", "major"),
        ("de", "<b>A &amp; B</b>", "<b>A & amp; B</b>", "markup-entity", "major"),
    ],
)
def test_faults(language, source, target, reason, severity):
    assert syntax_faults(source, target, language) == [(reason, severity)]


def xcode(folder, language, **forms):
    units = "".join(
        f'<trans-unit id="days|==|plural.{form}"><source>%lld days</source>'
        f"<target>{text}</target></trans-unit>"
        for form, text in forms.items()
    )
    path = folder / "app.xliff"
    file = f'<file source-language="en" target-language="{language}"><body>{units}</body></file>'
    path.write_text(f'<xliff version="1.2">{file}</xliff>', "utf-8")
    return [(id.rpartition(".")[2], reason) for id, reason, _ in found_in(path)]


def test_the_forms_of_xcode_are_one_message(tmp_path):
    assert xcode(tmp_path, "cs", one="den", few="%lld dny", other="%lld dní") == []
    assert xcode(tmp_path, "cs", one="den", other="%lld dní") == [("other", "placeholder-form")]
    assert xcode(tmp_path, "hr", one="dan", few="%lld dana", other="%lld dana") == [
        ("one", "placeholder-count")
    ]


def pair(source, target, attributes=""):
    return f"<segment {attributes}><source>{source}</source><target>{target}</target></segment>"


FIRST, NEXT = '<ph id="1" canReorder="firstNo"/>', '<ph id="2" canReorder="no"/>'


@pytest.mark.parametrize(
    ("switch", "segments", "reasons"),
    [
        ("", pair('Go<ph id="1"/>', "Choď") + pair("Stop", 'Stoj<ph id="1"/>'), []),
        ("", pair('Go<ph id="1"/>', "Choď") + pair("Stop", "Stoj"), ["tags-missing"]),
        ("", pair('Go<ph id="1" canDelete="yes"/>', "Choď"), []),
        ("", pair('Go<ph id="1"/>', '<ph id="1"/>Choď<ph id="2" copyOf="1"/>'), []),
        ("", pair('Go<ph id="1" canCopy="no"/>', '<ph id="1"/>Choď<ph id="2" copyOf="1"/>'), ["tags-added"]),
        ("", pair(f"{FIRST} of {NEXT}", f"{FIRST} z {NEXT}"), []),
        ("", pair(f"{FIRST} of {NEXT}", f"{NEXT} z {FIRST}"), ["tags-sequence"]),
        (
            'pgs:switch="plural:n"',
            pair('<ph id="1"/> day', "Deň", 'pgs:case="one"') + pair("Days", "Dni", 'pgs:case="other"'),
            ["placeholder-form"],
        ),
    ],
)
def test_xliff_2_hints_and_plurals(tmp_path, switch, segments, reasons):
    path = tmp_path / "job.xlf"
    root = 'xliff version="2.2" srcLang="en" trgLang="sk" xmlns:pgs="urn:oasis:names:tc:xliff:pgs:1.0"'
    path.write_text(f'<{root}><file><unit id="u" {switch}>{segments}</unit></file></xliff>', "utf-8")
    assert [reason for _, reason, _ in found_in(path)] == reasons


def test_two_halves_of_a_trados_tag_make_a_pair(tmp_path):
    target = '<g id="1" sdl:end="false"/>Stlačte <g id="1" sdl:start="false">Štart</g>'
    unit = (
        f'<trans-unit id="1"><source><g id="1">Press Start</g></source><target>{target}</target></trans-unit>'
    )
    root = 'xliff version="1.2" xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" sdl:version="1.0"'
    path = tmp_path / "job.sdlxliff"
    path.write_text(
        f'<{root}><file source-language="en" target-language="sk"><body>{unit}</body></file></xliff>', "utf-8"
    )
    assert found_in(path) == []


PIECES = [
    *"%{}'|#$<>/=\"&;`[]()* \n1sdn",
    "%s",
    "%1$",
    "{n,plural,",
    "one{",
    "other{",
    "{ $n ->",
    "*[a]",
    "%count%",
    "|/|",
    "<a ",
    "</a>",
    "day 7",
]


TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join)


FLAGS = st.sampled_from([(), *((flag,) for flag in BY_FLAG)])


@given(TEXTS, TEXTS, FLAGS, st.sampled_from(["1", "a[0]", "a|==|plural.few"]))
def test_any_string_gives_findings_that_point_inside_it(source, target, flags, id):
    for finding in CHECKS.find(Segment(source, target, "en", "ru", id, flags=flags)):
        assert Wording("sk").message(finding)
        assert finding.start is None or 0 <= finding.start < finding.end <= len(target)
        assert finding.source_start is None or 0 <= finding.source_start < finding.source_end <= len(source)
