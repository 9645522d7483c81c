from functools import partial

import pytest

from mtqa_plugin.checks.base import Context
from mtqa_plugin.checks.placeholder import Placeholders
from mtqa_plugin.checks.tags import Tags
from mtqa_plugin.segment import Segment, Tag

check_tags = partial(Tags().find, context=Context())
check_placeholders = partial(Placeholders().find, context=Context())
OPEN, CLOSE, LONE = Tag(0, "open", "1", "<b>"), Tag(5, "close", "1", "</b>"), Tag(6, "empty", "2")
INNER_OPEN, INNER_CLOSE = Tag(1, "open", "3"), Tag(4, "close", "3")
FILES = "{n, plural, one {# file} other {# files}}"


def tag_faults(source, target):
    segment = Segment("Press Start", "Stlač Štart", source_tags=source, target_tags=target)
    return [(finding.reason, finding.severity, finding.details["tags"]) for finding in check_tags(segment)]


def test_tags_may_move():
    assert tag_faults((OPEN, CLOSE, LONE), (LONE._replace(position=0), OPEN, CLOSE)) == []


def test_half_a_pair_and_crossing_pairs_are_fine_where_the_source_has_them():
    assert tag_faults((CLOSE,), (CLOSE,)) == []
    crossing = (OPEN, INNER_OPEN, CLOSE, INNER_CLOSE)
    assert tag_faults(crossing, crossing) == []


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ((LONE,), ("tags-missing", "critical", "<b>Press</b>")),
        ((OPEN, CLOSE), ("tags-missing", "critical", "<2/>")),
        ((OPEN, CLOSE, LONE, LONE), ("tags-added", "critical", "<2/>")),
        ((OPEN, CLOSE, OPEN, CLOSE, LONE), ("tags-added", "minor", "<b>Stlač</b>")),
        ((CLOSE, OPEN, LONE), ("tags-order", "critical", "</b> <b>")),
        ((OPEN, CLOSE._replace(position=0), LONE), ("tags-hollow", "minor", "<b> </b>")),
    ],
)
def test_tag_faults(target, expected):
    assert tag_faults((OPEN, CLOSE, LONE), target) == [expected]


def test_a_lost_pair_is_shown_with_its_words():
    link = Tag(6, "open", "1", '<a href="https://example.com/a/long/address">'), Tag(11, "close", "1", "</a>")
    assert tag_faults(link, ()) == [("tags-missing", "critical", "<a …>Start</a>")]
    bare = tuple(tag._replace(code="") for tag in link)
    (finding,) = check_tags(Segment("Press Start", "Stlač Štart", source_tags=bare))
    assert (finding.reason, finding.details) == ("tags-missing-pair", {"text": "Start"})


@pytest.mark.parametrize(("few", "other", "faults"), [("<b>#</b>", "<b>#</b>", 0), ("#", "#", 1)])
def test_plural_branches_may_repeat_a_tag(few, other, faults):
    source = "{n, plural, one {a day} other {<b>#</b> days}}"
    target = "{n, plural, one {deň} few {" + few + " dni} other {" + other + " dní}}"
    assert len(check_tags(Segment(source, target))) == faults


@pytest.mark.parametrize(
    ("source", "target", "reasons"),
    [
        ('<a href="/en">Help</a><br>', '<br/><a href="/sk">Pomoc</a>', []),
        ("<none>", "<žiadny>", []),
        ("a < b and c > d", "a < b a c > d", []),
        ("<b>Stop</b>", "<b>Stoj", ["tags-missing"]),
        ("<b><i>Stop</i></b>", "<b><i>Stoj</b></i>", ["tags-order"]),
    ],
)
def test_markup_written_in_the_text(source, target, reasons):
    assert [finding.reason for finding in check_tags(Segment(source, target))] == reasons


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("%1$s of %2$d", "%2$d z %1$s"),
        ("%s has %d files", "%2$d súborov má %1$s"),
        ("%1$@ and %2$@", "%2$@ a %1$@"),
        ("%1 of %2", "%2 z %1"),
        ("{0} of {1:N2}", "{1:N1} z {0}"),
        ("{} of {}", "{1} z {0}"),
        ("{ $user }, { $user }!", "{$user}!"),
        ("%(a)s and %(b)d", "%(b)d a %(a)s"),
        ("50% off, 100% sure", "50 % zľava, 100%-ne"),
        ("Up 5%", "%5 arttı"),
        ("A 10% solution", "Eine 10%ige Lösung"),
        (FILES, "{n, plural, one {# súbor} few {# súbory} many {# súboru} other {# súborov}}"),
        ("{g, select, male {He} other {They}}", "{g, select, male {On} female {Ona} other {Oni}}"),
    ],
)
def test_sound_placeholders(source, target):
    assert check_placeholders(Segment(source, target)) == []


@pytest.mark.parametrize(
    ("source", "target", "reason", "old", "new"),
    [
        ("Hello %s", "Ahoj", "missing", "%s", ""),
        ("Hello %s", "Ahoj % s", "broken", "", "% "),
        ("%s has %d files", "má %d súborov", "missing", "%s", ""),
        ("Hello", "Ahoj {0}", "added", "", "{0}"),
        ("In {days} days", "O {dni} dní", "changed", "{days}", "{dni}"),
        ("Hello {{name}}", "Ahoj {name}", "missing", "{{name}}", ""),
        ("%d files", "%s súborov", "changed", "%d", "%s"),
        ("%s has %d files", "%d súborov má %s", "order", "", "%d"),
        (FILES, "{n, plural, jeden {# súbor} other {# súborov}}", "icu", "", ""),
        (FILES, "{n, plural, one {# súbor} few {# súbory}}", "icu", "", ""),
        (FILES, "{n, plural, one {# súbor} other {# súborov}", "icu", "", ""),
    ],
)
def test_placeholder_faults(source, target, reason, old, new):
    [finding] = check_placeholders(Segment(source, target))
    assert (finding.reason, finding.details) == (f"placeholder-{reason}", {"source": old, "target": new})


def test_only_the_singular_of_a_plural_message_may_spell_its_count():
    assert not check_placeholders(Segment("%d file", "Jeden súbor", id="files[0]"))
    assert not check_placeholders(Segment("One file", "%d súbor", id="files[0]"))
    assert check_placeholders(Segment("%d files", "Súbory", id="files[1]"))
    assert check_placeholders(Segment("One file in %s", "Jeden súbor", id="files[0]"))


def test_tags_for_a_character_or_its_font_may_differ():
    font = Tag(0, "open", "f", "{\\f4 "), Tag(4, "close", "f", "}")
    assert tag_faults((Tag(2, "empty", "1", "&#39;"),), (*font, Tag(5, "empty", "2", "&uuml;"))) == []
