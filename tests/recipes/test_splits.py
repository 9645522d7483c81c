from collections import Counter

from bench.harness import read_rows
from recipes.examples import annotated_examples
from recipes.splits import split_of


def test_the_split_is_frozen(shared):
    rows = read_rows("labelled/train/qrev.en-hr") + read_rows("labelled/train/qrev.en-sr")
    assert Counter(map(split_of, rows)) == {"train": 1680, "dev": 455, "test": 587}


def test_no_source_text_is_both_learnt_and_tested(shared):
    examples = annotated_examples()
    learnt, tested = (
        {each.source for each in examples if each.split == split} for split in ("train", "test")
    )
    assert learnt
    assert tested
    assert learnt.isdisjoint(tested)
