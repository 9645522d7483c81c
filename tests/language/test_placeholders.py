import pytest

from mtqa_plugin.language.addresses import prose
from mtqa_plugin.language.placeholders import placeholder_spans


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("%1$s of %@, %.2f%% and %lld", ["%1$s", "%@", "%.2f", "%lld"]),
        ("%1 of %L2, %n files", ["%1", "%L2", "%n"]),
        ("{0} {{ user }} ${file} { $n } %(a)s", ["{0}", "{{ user }}", "${file}", "{ $n }", "%(a)s"]),
        ("<b>Bold</b> <none> <x1/>", ["<b>", "</b>", "<x1/>"]),
        ("50% of 100%sure, $5 {not a name}", []),
    ],
)
def test_placeholders_are_found(text, expected):
    assert [text[start:end] for start, end in placeholder_spans(text)] == expected


def test_prose_keeps_the_words_of_icu_branches_at_their_offsets():
    text = "Mail a@b.sk {n, plural, one {# file in {dir}} other {# files}} at www.b.sk/x now"
    assert prose(text).split() == ["Mail", "file", "in", "files", "at", "now"]
    assert prose(text).index("now") == text.index("now")
