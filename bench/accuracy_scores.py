"""The figures of docs/score.md: python -m bench.accuracy_scores"""

from collections import Counter, defaultdict

from bench.harness import SHARED, read_rows
from mtqa_plugin.scoring.lining_up import find_displacement
from mtqa_plugin.scoring.run import score_systems

SHIFT_SETS = (
    *("train/qrev.en-hr", "train/wmt21-news.en-de", "train/biomqm.en-zh", "train/biomqm.en-es"),
    *("train/wmt23.zh-en", "judge/wmt21-ted.en-ru", "judge/wmt21-ted.zh-en", "judge/wmt24-esa.en-cs"),
)


def shared_task() -> None:
    folder = SHARED / "data/terms/wmt21-en-fr"
    board = score_systems([folder / "en-fr.dev.txt.truecased.sgm"], [folder / "dev.en-fr.fr.sgm"])
    scores, terms = board.systems[0].scores, board.required_terms
    for name in ("ema-surface", "ema"):
        print(f"WMT21 en-fr {name}: {scores[name]:.1f} ({scores[name] * terms / 100:.0f} of {terms})")


def shifted_lines() -> None:
    """Each system's output as it is, and with line 21 lost and an empty line gained 30 lines on."""
    outputs = defaultdict(list)
    for name in SHIFT_SETS:
        for row in read_rows(f"labelled/{name}"):
            if row["reference"]:
                outputs[name, row["system"]].append((row["target"], row["reference"]))
    verdicts: Counter[str] = Counter()
    for system, pairs in outputs.items():
        targets, references = zip(*pairs, strict=True)
        planted = find_displacement([*targets[:20], *targets[21:50], "", *targets[50:]], references)
        verdicts["unseen" if not planted else "refused" if planted.is_lasting else "noted"] += 1
        if shift := find_displacement(targets, references):
            print(f"as it is: {' '.join(system)}: {shift}")
    print(f"{len(outputs)} planted shifts: {dict(verdicts)}")


if __name__ == "__main__":
    shared_task()
    shifted_lines()
