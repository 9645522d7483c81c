import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtqa_plugin.engine.assessing import Candidate, named_categories
from mtqa_plugin.engine.flagging import Budget, BudgetItem, over_threshold
from mtqa_plugin.engine.scorer import Score
from mtqa_plugin.segment import Probability, Segment, Suspect


def admitted(share, claims):
    budget = Budget(share, claims)
    return [budget.admits(claim) for claim in claims]


def claim(words, risk, certain=False, language="sk"):
    return BudgetItem(language, words, risk, certain, True)


@given(st.lists(st.tuples(st.integers(1, 30), st.sampled_from([0, 0.1, 0.5, 0.51, 1]))), st.integers(0, 10))
def test_a_budget_takes_the_riskiest_segments_until_the_next_would_not_fit(rows, tenths):
    left, expected = tenths * sum(words for words, _ in rows), [False] * len(rows)
    for index in sorted(range(len(rows)), key=lambda index: -rows[index][1]):
        left -= 10 * rows[index][0]
        expected[index] = left >= 0
    assert admitted(tenths / 10, [claim(*row) for row in rows]) == expected


def test_segments_with_findings_use_the_budget_first():
    claims = [claim(10, 0.1, certain=True), claim(10, 0.9), claim(10, 0.8), claim(10, 0.2)]
    assert admitted(0.5, claims) == [False, True, False, False]


def test_each_language_has_its_own_budget():
    claims = [claim(5, 0.9), claim(5, 0.8), claim(5, 0.2, language="cs"), claim(5, 0.1, language="cs")]
    assert admitted(0.5, claims) == [True, False, True, False]


def test_thresholds():
    means = (0.6, 0.2, 0.3, 0.1, 0.1, 0.1, 0.5)
    score = Score(probabilities=[(p, p, p) for p in means], over_threshold=(False, False, True, *[False] * 4))
    assert over_threshold(score, None) == ["predication"]
    assert over_threshold(score, {"any": 0.6}) == ["any"]
    assert over_threshold(score, {"any": 0.7}) == []
    assert over_threshold(score, {"lexical": 0.4}) == ["lexical", "predication"]
    assert over_threshold(score, {"predication": 0.4}) == []


@given(
    st.lists(st.tuples(st.integers(1, 30), st.sampled_from([0, 0.1, 0.5, 1]), st.booleans())),
    st.integers(0, 9),
)
def test_a_wider_budget_keeps_every_flag_of_a_narrower_one(rows, tenths):
    claims = [claim(*row) for row in rows]
    narrow, wide = admitted(tenths / 10, claims), admitted((tenths + 1) / 10, claims)
    assert all(now for before, now in zip(narrow, wide, strict=True) if before)


def test_a_budget_prefers_the_short_segment_of_two_with_like_risks():
    def candidate(words, risk):
        return Candidate(Segment("a", "b"), Score(words=words, probabilities=[(risk, 0, 1)]), [], 0, True)

    assert admitted(0.5, [candidate(20, 0.9).budget_item(), candidate(4, 0.8).budget_item()]) == [False, True]


@pytest.mark.parametrize(
    ("lexical", "suspected", "named"),
    [
        (0.9, ["compound", "predication"], ("predication", "compound")),
        (0.6, [], ("lexical",)),
        (0.4, [], ("any",)),
    ],
)
def test_which_categories_a_guess_names(lexical, suspected, named):
    means = {"any": 0.95, "major": 0.9, "predication": 0.3, "compound": 0.01, "lexical": lexical}
    suspects = [Suspect(0, 3, category, 0.6 + at / 10) for at, category in enumerate(suspected)]
    assert named_categories({name: Probability(p, p, p) for name, p in means.items()}, suspects) == named
