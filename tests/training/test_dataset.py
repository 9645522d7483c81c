import gzip
import json

import numpy as np
import pytest

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.tables.sheets import write_rows
from mtqa_plugin.training.dataset import DataOptions, read_dataset
from mtqa_plugin.training.labels import load_mapping
from mtqa_plugin.training.rows import outcomes_of

MAPPING = load_mapping()
EDITS = [
    ("Close the valve.", "Zatvorte klapku.", "Zatvorte ventil."),
    ("The pump is running.", "Čerpadlo beží.", "Čerpadlo beží."),
    ("The message was sent.", "Správa bol odoslaná.", "Správa bola odoslaná."),
]
EDITED = [("Zatvorte klapku.", "100001"), ("Čerpadlo beží.", "000000"), ("Správa bol odoslaná.", "110000")]


@pytest.fixture
def write(tmp_path):
    def to(name, text, encoding="utf-8"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return to


def read(path, **options):
    """Each translation with its outcomes as six signs, for any error and the categories."""
    rows = read_dataset(
        [path], DataOptions(**{"source_language": "en", "target_language": "sk"} | options)
    ).rows
    signs = [
        "".join("?" if np.isnan(x) else str(int(x)) for x in row)
        for row in np.delete(outcomes_of(rows, MAPPING), 1, axis=1)
    ]
    return [(row.segment.target, sign) for row, sign in zip(rows, signs, strict=True)]


def xliff(units):
    body = "".join(
        f'<trans-unit id="{number}"><source>{source}</source><target state="{state}">{target}</target>'
        + (f'<alt-trans origin="MT"><target>{raw}</target></alt-trans>' if raw else "")
        + "</trans-unit>"
        for number, (source, target, state, raw) in enumerate(units)
    )
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file original="a" '
        f'source-language="en" target-language="sk" datatype="plaintext"><body>{body}</body></file></xliff>'
    )


def test_json_lines_plain_and_gzipped(write, tmp_path):
    records = [
        {"source": "a", "target": "á\u2028b", "set": "qrev", "errors": [{"category": "CASE"}, "NE"]},
        {"source": "b", "target": "b", "set": " QRev", "errors": []},
        {"source": "c", "target": "c", "set": "qrev", "errors": [], "human": True},
    ]
    text = "\r\n\r\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(text.encode()))
    expected = [("á\u2028b", "100101"), ("b", "000000")]
    assert read(write("a.jsonl", text)) == read(tmp_path / "a.jsonl.gz") == expected
    assert len(read(tmp_path / "a.jsonl", keep_human=True)) == 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "not one JSON object"),
        ('{"source": "a", "errors": []}', '"target" must be there'),
        ('{"source": "a", "target": "b"}', '"errors" must be there'),
        ('{"source": "a", "target": "b", "errors": [3]}', "must be a label"),
    ],
)
def test_a_faulty_json_line_is_named(write, line, message):
    with pytest.raises(MtqaError, match=f"a.jsonl:2: .*{message}"):
        read(write("a.jsonl", '{"source": "a", "target": "b", "errors": []}\n' + line))


def test_mqm_table_with_a_row_an_error(write):
    text = (
        "system\tdoc\tseg_id\trater\tsource\ttarget\tcategory\tseverity\n"
        "A\td\t1\tr\tone\t<v>jedna</v> vec\tAccuracy/Mistranslation\tMajor\n"
        "A\td\t1\tr\tone\tjedna <v>vec</v>\tAgreement\tMinor\n"
        "A\td\t2\tr\ttwo\tdva\tNo-error\tNo-error\n"
        "A\td\t3\tr\tthree\ttri\tStyle/Awkward\tNeutral\n"
    )
    assert read(write("a.tsv", text)) == [("jedna vec", "11???1"), ("dva", "00???0"), ("tri", "00???0")]


def test_a_sheet_as_people_keep_it(write):
    text = "Kontrola;;\n\nSource Text;Translation;Error Type\n"
    text += "one;čaj;Tense, Omission\n;;Case\ntwo;káva;\nx;y;none\n"
    assert read(write("a.csv", text, "utf-16")) == [("čaj", "11?1?1"), ("káva", "00?0?0"), ("y", "00?0?0")]


def test_a_column_a_category(write, tmp_path):
    header = ["source", "target", "Predication", "Lexical semantics"]
    write_rows(tmp_path / "a.xlsx", [header, ["a", "a", 2, 0], ["b", "b", 0, None], ["c", "c", None, None]])
    assert read(tmp_path / "a.xlsx") == [("a", "11???0"), ("b", "00????")]
    ticked = "source,target,predication,lexical\na,a,x,\nb,b,,\n"
    assert read(write("b.csv", ticked)) == [("a", "11???0"), ("b", "00???0")]
    with pytest.raises(MtqaError, match=r'c\.csv:4: "maybe" in column "lexical"'):
        read(write("c.csv", ticked + "c,c,,maybe\n"))


def test_columns_named_after_languages(write):
    path = write("a.csv", "English,Slovak,Error type\none,čaj,Omission\ntwo,káva,\n")
    assert read(path, source_language=None, target_language=None) == [("čaj", "1????1"), ("káva", "0????0")]


def test_missing_labels_and_languages_are_named(write):
    with pytest.raises(MtqaError, match="has no labels"):
        read(write("a.csv", "source,target\na,b\n"))
    with pytest.raises(MtqaError, match=r"b\.csv:2: names no languages; give --source-lang"):
        read(write("b.csv", "source,target,error\na,b,1\n"), source_language=None)


def test_post_edits_in_a_table_or_flat_json(write, tmp_path):
    write_rows(tmp_path / "a.csv", [["source", "MT", "Post-edit"], *EDITS, ["Not read", "Neprečítané", ""]])
    assert read(tmp_path / "a.csv") == EDITED
    records = (json.dumps(dict(zip(("source", "raw_mt", "target"), edit, strict=True))) for edit in EDITS)
    assert read(write("a.jsonl", "\n".join(records))) == EDITED


def test_post_edits_in_two_files_leave_out_what_nobody_has_read(write, tmp_path):
    unread = ("Stop.", "Stoj.", "new", "")
    write("raw/a.xlf", xliff([*((source, mt, "new", "") for source, mt, _ in EDITS), unread]))
    write("done/a.xlf", xliff([unread, *((source, pe, "final", "") for source, _, pe in EDITS[::-1])]))
    assert read(tmp_path / "raw/a.xlf", post_edit=tmp_path / "done/a.xlf") == EDITED
    assert read(tmp_path / "raw", post_edit=tmp_path / "done") == EDITED


def test_post_edits_in_a_file_that_keeps_the_raw_translation(write):
    units = [*((source, pe, "final", mt) for source, mt, pe in EDITS), ("Stop.", "Stoj.", "final", "")]
    assert read(write("a.xlf", xliff(units))) == EDITED
    with pytest.raises(MtqaError, match=r"keeps no raw machine translation.*--post-edit"):
        read(write("b.xlf", xliff(units[-1:])))


def test_post_edits_as_lines(write):
    source, raw, edited = (write(f"{n}.txt", "\n".join(edit[n] for edit in EDITS)) for n in range(3))
    assert read(raw, source=source, post_edit=edited) == EDITED
    with pytest.raises(MtqaError, match=r"has 1 lines, but .* has 3"):
        read(raw, source=source, post_edit=write("short.txt", "Zatvorte ventil.\n"))
