import csv
import json

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from mtqa_plugin import MtqaError, check_files, filter_file
from mtqa_plugin.cli.main import main

VALVE = ("Open the valve before you start the pump.", "Pred spustením čerpadla otvorte ventil.")
DOOR = ("The door must stay closed at night.", "Dvere musia zostať v noci zatvorené.")
CZECH = (
    "We will send you the new invoice tomorrow.",
    "Novou fakturu vám pošleme zítra, protože ještě není připravená.",
)
COPIED = ("Please read the manual before you begin.",) * 2
PAIRS = [VALVE, CZECH, ("Nobody translated this.", ""), DOOR, VALVE, COPIED]
REASONS = {2: "wrong-language", 3: "empty", 5: "duplicate", 6: "untranslated"}
RULES = {"model": "none", "workers": 1}
LANGUAGES = {"source_language": "en", "target_language": "sk"}


def unit(source, target, more=""):
    sides = f"<tuv xml:lang='en'><seg>{source}</seg></tuv><tuv  xml:lang='sk'><seg>{target}</seg></tuv>"
    return f"\r\n  <tu usagecount = '3'>{sides}{more}</tu>"


def memory(units):
    head = "<?xml version='1.0'?><tmx version='1.4'><header srclang='en'/>"
    return f"{head}<body>{''.join(units)}\r\n</body></tmx>"


def reasons(result):
    return {each.unit: each.reason for each in result.rejections}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_memory_is_split_with_its_bytes_unchanged(tmp_path, encoding):
    path, kept, rejected = (tmp_path / f"{name}.tmx" for name in ("in", "kept", "rejected"))
    path.write_bytes(memory(unit(*pair) for pair in PAIRS).encode(encoding))
    result = filter_file(path, kept, rejected=rejected, **RULES)
    assert (reasons(result), result.kept) == (REASONS, 2)
    assert kept.read_bytes() == memory([unit(*VALVE), unit(*DOOR)]).encode(encoding)
    labelled = (
        unit(*PAIRS[at - 1]).replace("<tu ", f"<!-- rejected: {why} --><tu ") for at, why in REASONS.items()
    )
    assert rejected.read_bytes() == memory(labelled).encode(encoding)
    with (tmp_path / "rejected.reasons.csv").open(encoding="utf-8-sig") as table:
        assert {int(row["Unit"]): row["Reason"] for row in csv.DictReader(table)} == REASONS
    assert filter_file(path, kept, rejected=rejected, **RULES).kept == 2


def test_units_taken_back_from_the_rejected_lose_their_old_reason(tmp_path):
    path, rejected, back, again = (tmp_path / f"{name}.tmx" for name in ("in", "rejected", "back", "again"))
    path.write_bytes(memory(unit(*pair) for pair in (VALVE, VALVE, COPIED)).encode())
    filter_file(path, rejected=rejected, **RULES)
    filter_file(rejected, back, rejected=again, **RULES)
    assert back.read_bytes() == memory([unit(*VALVE)]).encode()
    labelled = unit(*COPIED).replace("<tu ", "<!-- rejected: untranslated --><tu ")
    assert again.read_bytes() == memory([labelled]).encode()


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_the_table_of_reasons_is_a_report_and_no_job(tmp_path, suffix):
    path = tmp_path / "in.tmx"
    path.write_bytes(memory(unit(*pair) for pair in (VALVE, COPIED)).encode())
    filter_file(path, report=tmp_path / f"why{suffix}", **RULES)
    run = check_files([tmp_path], **RULES)
    assert ([file.path for file in run.files], run.failures) == ([path], [])
    found = CliRunner().invoke(main, ["clean", "--check", str(tmp_path)])
    assert f"why{suffix}: is an mtqa report" in found.output


def test_one_message_asks_for_both_languages(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("source,target\nOpen it.,Otvorte to.\n")
    with pytest.raises(MtqaError, match="--source-lang and --target-lang"):
        filter_file(path, **RULES)


FLAT = {
    "titled.csv": ("Memory;\r\n\r\nEnglish;Slovak\r\n", lambda s, t: f'"{s}";{t}\r\n', "cp1250"),
    "excel.csv": ("sep=,\nsource,target\n", lambda s, t: f'{s},"{t}"\n', "utf-8-sig"),
    "bare.tsv": ("", lambda s, t: f"{s}\t{t}\n", "utf-8"),
    "unicode.txt": ("en\tsk\r\n", lambda s, t: f"{s}\t{t}\r\n", "utf-16"),
    "rows.jsonl": ("", lambda s, t: json.dumps({"source": s, "target": t, "x": 1.50}) + " \n", "utf-8"),
}


@pytest.mark.parametrize("name", FLAT)
def test_a_corpus_is_split_with_its_bytes_unchanged(tmp_path, name):
    head, row, encoding = FLAT[name]

    def file_of(pairs):
        return (head + "".join(row(*pair) for pair in pairs)).encode(encoding)

    path, kept, rejected = (tmp_path / f"{part}-{name}" for part in ("all", "kept", "rejected"))
    path.write_bytes(file_of(PAIRS))
    result = filter_file(path, kept, rejected=rejected, encoding="cp1250", **RULES, **LANGUAGES)
    assert reasons(result) == REASONS
    assert kept.read_bytes() == file_of([VALVE, DOOR])
    assert rejected.read_bytes() == file_of(PAIRS[at - 1] for at in REASONS)


@pytest.mark.parametrize(
    ("given_name", "made"), [("kept", "kept.{}"), ("kept.sk", "kept.{}"), ("kept.txt", "kept.{}.txt")]
)
def test_line_aligned_text_stays_in_step(tmp_path, given_name, made):
    for side, language in enumerate(("en", "sk")):
        (tmp_path / f"corpus.{language}").write_bytes("\n".join(pair[side] for pair in PAIRS).encode())
    assert reasons(filter_file(tmp_path / "corpus.sk", tmp_path / given_name, **RULES)) == REASONS
    for side, language in enumerate(("en", "sk")):
        assert (tmp_path / made.format(language)).read_bytes() == f"{VALVE[side]}\n{DOOR[side]}\n".encode()


def test_texts_out_of_step_are_refused(tmp_path):
    (tmp_path / "corpus.en").write_text("One\nTwo\n")
    (tmp_path / "corpus.sk").write_text("Jeden\n")
    with pytest.raises(MtqaError, match=r"has 1 lines, but corpus\.en has 2"):
        filter_file(tmp_path / "corpus.sk", tmp_path / "kept", **RULES)


def test_a_broken_line_costs_only_itself(tmp_path):
    sound = [f'{number} "inches\t{number} palcov\n'.encode() for number in range(5, 300)]
    path = tmp_path / "in.tsv"
    path.write_bytes(b"".join([b"One\tJeden\tnavyse\n", *sound, b'"Two\t"Dva\n']))
    result = filter_file(path, tmp_path / "kept.tsv", **RULES, **LANGUAGES)
    assert (reasons(result), result.kept) == ({1: "malformed"}, 296)
    path = tmp_path / "in.jsonl"
    path.write_text('{"en": "Cut sho\n{"en": "Yes", "sk": "Áno"}\n', encoding="utf-8")
    assert reasons(filter_file(path, **RULES)) == {1: "malformed"}


@settings(max_examples=15)
@given(st.lists(st.tuples(*[st.text('ab" ,\n\u2028', max_size=4)] * 2), max_size=6))
def test_each_row_goes_to_exactly_one_part(tmp_path_factory, pairs):
    folder = tmp_path_factory.mktemp("split")
    with (folder / "in.csv").open("w", newline="", encoding="utf-8-sig") as out:
        csv.writer(out).writerows([("en", "sk"), VALVE, *pairs])
    filter_file(folder / "in.csv", folder / "kept.csv", rejected=folder / "bad.csv", **RULES)
    rows = []
    for name in ("kept.csv", "bad.csv"):
        with (folder / name).open(newline="", encoding="utf-8-sig") as table:
            rows += [tuple(row) for row in list(csv.reader(table))[1:] if "".join(row).strip()]
    assert sorted(rows) == sorted(pair for pair in [VALVE, *pairs] if "".join(pair).strip())


def test_tags_and_further_languages(tmp_path):
    german = "<tuv xml:lang='de'><seg>{}</seg></tuv>"
    units = [
        unit("Press <ph x='1'>{0}</ph> now.", "Teraz stlačte."),
        unit("Delete %s files?", "Odstrániť súbory?"),
        unit(*VALVE, german.format("")),
        unit(*VALVE, german.format("Öffnen Sie das Ventil.")),
        unit(*DOOR, german.format(DOOR[0])),
        unit("Use the red button.", "Použite <bpt i='1'>{\\b </bpt>červené<ept i='1'>}</ept> tlačidlo."),
    ]
    path = tmp_path / "in.tmx"
    path.write_text(memory(units), encoding="utf-8")
    assert reasons(filter_file(path, **RULES)) == {1: "tags", 2: "tags", 5: "untranslated"}
    assert reasons(filter_file(path, target_language="sk", allow="tags", **RULES)) == {4: "duplicate"}


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "in.tsv"
    path.write_text("\n".join(map("\t".join, [("en", "sk"), VALVE, (VALVE[0], DOOR[1])])), encoding="utf-8")
    return path


def test_the_encoder_finds_another_sentence(table, encoder):
    assert reasons(filter_file(table, workers=1)) == {2: "not-a-translation"}
    without = filter_file(table, **RULES)
    assert without.kept == 2
    assert "only a model with an encoder finds them" in without.notices[-1]


def test_a_risk_that_the_user_names(table):
    assert set(reasons(filter_file(table, model="light", max_risk="1%", workers=1)).values()) == {"risk"}
    assert filter_file(table, model="light", max_risk=1, workers=1).kept == 2


def test_nothing_is_lost_to_an_output(table, tmp_path):
    before, theirs = table.read_bytes(), tmp_path / "theirs.tsv"
    theirs.write_text("a person's work")
    for output, rejected, fault in (
        (table, None, "will not write over an input"),
        (theirs, None, "will not replace"),
        (tmp_path / "a.tsv", tmp_path / "a.tsv", "two outputs"),
        (tmp_path / "a.tmx", None, r"must be a \.tsv file"),
    ):
        with pytest.raises(MtqaError, match=fault):
            filter_file(table, output, rejected=rejected, **RULES)
    assert (table.read_bytes(), theirs.read_text()) == (before, "a person's work")


def test_the_command(table, tmp_path, samples):
    table.write_text(table.read_text(encoding="utf-8") + "\nLeft out.\t", encoding="utf-8")
    arguments = [table, "-o", tmp_path / "kept.tsv", "--rejected", tmp_path / "why.csv", "--model", "none"]
    result = CliRunner().invoke(main, ["filter", *map(str, arguments)])
    assert result.output.startswith("Kept 2 of 3 units (67%).\nRejected: 1 empty.\n")
    assert "3,3,4,empty,the target has no text,Left out." in (tmp_path / "why.csv").read_text(
        encoding="utf-8"
    )
    result = CliRunner().invoke(main, ["filter", str(samples / "job.xlf")])
    assert (result.exit_code, "`mtqa convert`" in result.output) == (2, True)


def test_a_broken_byte_or_a_foreign_source_costs_only_its_unit(tmp_path):
    rows = ["\t".join(pair).encode() for pair in (VALVE, DOOR, DOOR, (CZECH[1], "Faktúru pošleme zajtra."))]
    rows[1] += b"\xe9"
    (tmp_path / "in.tsv").write_bytes(b"\n".join(rows))
    result = filter_file(tmp_path / "in.tsv", rejected=tmp_path / "bad.tsv", **RULES, **LANGUAGES)
    assert reasons(result) == {2: "malformed", 4: "wrong-language"}
    assert (tmp_path / "bad.tsv").read_bytes() == rows[1] + b"\n" + rows[3]


def test_a_cluster_rejects_the_same(table, encoder):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp", "scheduler_port": 0}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local) as cluster:
        result = filter_file(table, scheduler=cluster.scheduler_address, cache=False)
    assert reasons(result) == {2: "not-a-translation"}
