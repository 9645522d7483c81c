"""Term accuracy beside its published value, and shifted lines found: python -m bench.accuracy_scores"""

from collections import Counter, defaultdict

from bench.harness import SHARED, read_rows
from bench.publishing import publish, table
from mtqa_plugin.scoring.lining_up import find_displacement
from mtqa_plugin.scoring.run import score_systems

SHIFT_SETS = (
    *("train/qrev.en-hr", "train/wmt21-news.en-de", "train/biomqm.en-zh", "train/biomqm.en-es"),
    *("train/wmt23.zh-en", "judge/wmt21-ted.en-ru", "judge/wmt21-ted.zh-en", "judge/wmt24-esa.en-cs"),
)
PUBLISHED = 759, 774, 85.9
DIFFERENCES = """\
Their scorer looks for a variant between spaces, in the same letter case, and takes lemmas from Stanza; mtqa
looks for whole words in any case with its own matcher. Their 1-TERm also averages in a TER of lemmas, so it
does not compare with ours."""


def shared_task() -> str:
    folder = SHARED / "data/terms/wmt21-en-fr"
    board = score_systems([folder / "en-fr.dev.txt.truecased.sgm"], [folder / "dev.en-fr.fr.sgm"])
    scores, terms = board.systems[0].scores, board.required_terms
    ours = [round(scores[name] * terms / 100) for name in ("ema-surface", "ema")]
    rows = [["published by Alam et al. (2021)", *PUBLISHED], ["`mtqa score`", *ours, f"{scores['ema']:.1f}"]]
    heads = [f"Of {terms} terms", "As listed", "With lemmas", "Accuracy"]
    return table(heads, rows, "The WMT21 English-French terminology set")


def shifted_lines() -> str:
    """Each system's output as it is, and with line 21 lost and an empty line gained 30 lines on."""
    outputs = defaultdict(list)
    for name in SHIFT_SETS:
        for row in read_rows(f"labelled/{name}"):
            if row["reference"]:
                outputs[name, row["system"]].append((row["target"], row["reference"]))
    planted: Counter[str] = Counter()
    as_they_are: Counter[str] = Counter()
    for pairs in outputs.values():
        targets, references = zip(*pairs, strict=True)
        shifted = [*targets[:20], *targets[21:50], "", *targets[50:]]
        for verdicts, lines in ((planted, shifted), (as_they_are, list(targets))):
            shift = find_displacement(lines, references)
            verdicts["Passed" if not shift else "Refused" if shift.is_lasting else "Noted"] += 1
    heads = ["Refused", "Noted", "Passed"]
    cases = {"with 30 lines shifted": planted, "as they are, some with real shifts": as_they_are}
    rows = [[name, *(verdicts[head] for head in heads)] for name, verdicts in cases.items()]
    return table([f"{len(outputs)} real outputs", *heads], rows, "Shifted lines")


if __name__ == "__main__":
    publish("scores", "Scoring systems", "bench.accuracy_scores", shared_task(), DIFFERENCES, shifted_lines())
