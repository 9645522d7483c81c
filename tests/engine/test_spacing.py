import pytest

from mtqa_plugin import check_file
from mtqa_plugin.engine.spacing import spaced
from mtqa_plugin.segment import Segment, Suspect, Tag
from tests.formats.xml.helpers import tmx

BREAK = "<ph>&lt;br/&gt;</ph>"
IMAGE = '<ph>&lt;img alt="<sub>{}</sub>"&gt;</ph>'


@pytest.fixture
def assess(tmp_path):
    def assess(source, target):
        (path := tmp_path / "job.tmx").write_bytes(tmx({"en": source, "sk": target}))
        return check_file(path, model="light").assessments[0]

    return assess


def test_a_line_break_counts_as_a_space(assess):
    source, target = f"In all 10{BREAK}20 more", f"Spolu 10{BREAK}ďalších 20"
    glued = assess(source, target)
    parted = assess(*(text.replace(BREAK, f"{BREAK} ") for text in (source, target)))
    assert (glued.findings, glued.words, glued.probabilities) == ((), 4, parted.probabilities)
    assert glued.segment.source == "In all 1020 more"


def test_offsets_count_in_the_text_without_the_spaces(assess):
    result = assess(f"Pumps:{BREAK}10{BREAK}valves", f"Čerpadlá:{BREAK}16{BREAK}ventily")
    (finding,), segment = result.findings, result.segment
    assert segment.target[finding.start : finding.end] == "16"
    assert segment.source[finding.source_start : finding.source_end] == "10"


def test_a_subflow_is_checked_as_text(assess):
    source = f"See{IMAGE.format('3 pumps')} below."
    assert assess(source, f"Pozri{IMAGE.format('3 čerpadlá')} nižšie.").findings == ()
    (finding,) = assess(source, f"Pozri{IMAGE.format('4 čerpadlá')} nižšie.").findings
    assert finding.kind == "number"


def test_a_tag_inside_a_word_parts_nothing():
    tags = (Tag(3, "empty", "bookmark"), Tag(7, "open", "bold"), Tag(8, "close", "bold"))
    segment = Segment("valve m2", "ventil", "en", "sk", source_tags=tags)
    assert spaced(segment).segment == segment


def test_protected_words_and_suspects_keep_their_places():
    tags = (Tag(3, "empty", "1"), Tag(5, "empty", "2"))
    text = spaced(Segment("UseAQ40", "x", "en", "sk", source_tags=tags, protected=((3, 5),)))
    assert (text.segment.source, text.segment.protected) == ("Use AQ 40", ((4, 6),))
    assert text.restore((Suspect(None, None, "lexical", 1, 4, 6),)) == (
        Suspect(None, None, "lexical", 1, 3, 5),
    )
