import json

from click.testing import CliRunner

from mtqa_plugin.cli.main import main


def profile(*arguments):
    result = CliRunner().invoke(main, ["profile", *map(str, arguments), "--report", "-"])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["texts"]


def test_lengths(tmp_path):
    (tmp_path / "a.txt").write_text("aa " * 10 + "\n\n" + "bbbb, " * 9 + "\nc!\n")
    assert profile(tmp_path / "a.txt", "--no-tagger") == [
        {
            "name": "a.txt",
            "sentences": 3,
            "words": 20,
            "mean_sentence_length": 6.67,
            "mean_word_length": 2.85,
            "long_sentences": 1,
            "short_sentences": 2,
            "parts_of_speech": None,
        }
    ]


def test_a_shared_source_is_one_column(samples):
    texts = profile(samples / "job.xlf", samples / "reference.xlf", "--no-tagger")
    assert [text["name"] for text in texts] == ["job.xlf (source)", "job.xlf", "reference.xlf"]


def test_parts_of_speech_from_conllu_reach_the_table(tmp_path):
    rows = [f"{n}\tx\t_\t{tag}" + "\t_" * 6 for n, tag in enumerate(["NOUN", "NOUN", "PUNCT"], 1)]
    (tmp_path / "a.conllu").write_text("\n".join(rows))
    result = CliRunner().invoke(main, ["profile", str(tmp_path / "a.conllu"), "--report", tmp_path / "p.tsv"])
    assert ["Nouns", "2"] in [line.split() for line in result.stdout.splitlines()]
    assert "Nouns\t2\nAdjectives\t0\n" in (tmp_path / "p.tsv").read_text()


def test_parts_of_speech_from_the_tagger(tmp_path, encoder):
    (tmp_path / "a.txt").write_text("Nový technik vymenil ventil v kuchyni a odišiel.\n" * 2, "utf-8")
    counts = profile(tmp_path / "a.txt")[0]["parts_of_speech"]
    assert {tag: n for tag, n in counts.items() if n} == {
        "ADJ": 2,
        "NOUN": 6,
        "VERB": 4,
        "ADP": 2,
        "CCONJ": 2,
    }


def test_an_empty_file_is_refused(tmp_path):
    (tmp_path / "a.txt").write_text("\n")
    result = CliRunner().invoke(main, ["profile", str(tmp_path / "a.txt")])
    assert (result.exit_code, "holds no text" in result.stderr) == (2, True)


def test_a_report_on_dev_stdout_is_not_mixed_with_the_summary(samples):
    job = str(samples / "job.xlf")
    result = CliRunner().invoke(main, ["profile", job, "--no-tagger", "--report", "/dev/stdout"])
    assert json.loads(result.stdout)["texts"] == profile(job, "--no-tagger")
