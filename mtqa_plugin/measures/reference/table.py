"""Every reference-based measure: what it is, which way it points and whether the paper uses it."""

from typing import Literal, NamedTuple

VERSION = 1  # Goes up whenever any value would change.

Kind = Literal["accuracy", "error-rate", "count", "outside"]


class Measure(NamedTuple):
    description: str
    kind: Kind  # Higher is better for "accuracy"; another tool's score may point either way.
    in_paper: bool  # Whether it belongs to a metric that "From scores to insights" names.
    settings: str  # The measure's own part of its signature; `{tok}` and the like stand for the run's.
    scale: int = 100  # From the value as a predictor to the value in a report.


def _accuracy(description: str, settings: str, in_paper: bool = True) -> Measure:
    return Measure(description, "accuracy", in_paper, settings)


def _error_rate(description: str, settings: str = "case:mixed|tok:{split}") -> Measure:
    return Measure(description, "error-rate", True, settings)


def _count(description: str, settings: str = "") -> Measure:
    return Measure(description, "count", False, f"case:lc|tok:words|lemmas:{{lemmas}}{settings}", 1)


_TOKENS = "case:mixed|tok:{tok}"
_BLEU = "case:mixed|eff:no|tok:{tok}|smooth:"
_WORDS = "case:lc|tok:words"
_ENCODER = "encoder:{encoder}|idf:no"
_DIFFICULTY = _ENCODER + "|difficulty:{systems}-systems,normalised"

TEXT_MEASURES = {
    "bleu": _accuracy("word sequences shared with the reference (BLEU)", _BLEU + "exp"),
    **{f"bleu-{n}": _accuracy(f"BLEU-{n} without smoothing", f"{_BLEU}none|order:{n}") for n in (1, 2, 3, 4)},
    **{
        f"bleu-{n}-smooth": _accuracy(f"BLEU-{n} with add-one smoothing", f"{_BLEU}add-k[1]|order:{n}")
        for n in (2, 3, 4)
    },
    "nist": Measure(
        "informative word sequences shared with the reference (NIST)",
        "accuracy",
        True,
        _TOKENS + "|order:5",
        1,
    ),
    "chrf": _accuracy(
        "letter sequences shared with the reference (chrF)", "case:mixed|eff:yes|nc:6|nw:0|space:no"
    ),
    "chrf++": _accuracy(
        "letter and word sequences shared with the reference (chrF++)",
        "case:mixed|eff:yes|nc:6|nw:2|space:no",
    ),
    "rouge-1": _accuracy("words shared with the reference (ROUGE-1)", _WORDS),
    "rouge-2": _accuracy("word pairs shared with the reference (ROUGE-2)", _WORDS),
    "rouge-l": _accuracy("words shared with the reference in the same order (ROUGE-L)", _WORDS),
    "precision": _accuracy("share of the words that the reference has too", _TOKENS),
    "recall": _accuracy("share of the reference's words that are there", _TOKENS),
    "f-measure": _accuracy("harmonic mean of word precision and recall", _TOKENS),
    "meteor": _accuracy(
        "words and lemmas shared with the reference, and their order (METEOR)",
        _WORDS + "|lemmas:{lemmas}|synonyms:no|alpha:0.9|beta:3|gamma:0.5",
        in_paper=False,
    ),
    "wip": _accuracy("word information preserved (WIP)", "case:mixed|tok:{split}"),
    "ter": _error_rate("word edits and shifts that lead to the reference (TER)", "case:lc|tok:{split}"),
    "character": _error_rate("letter edits and word shifts that lead to the reference (CharacTER)"),
    "wer": _error_rate("word edits that lead to the reference (WER)"),
    "per": _error_rate("word edits that lead to the reference, order aside (PER)"),
    "cder": _error_rate("word edits and jumps that cover the reference (CDER)"),
    "wil": _error_rate("word information lost (WIL)"),
    "inflection-errors": _count("words in another form than in the reference"),
    "order-errors": _count("words in another place than in the reference"),
    "missing-errors": _count("words of the reference that are missing"),
    "extra-errors": _count("words that the reference has nothing for"),
    "lexical-errors": _count("words where the reference has another word"),
}

BERTSCORE_MEASURES = {
    "bertscore-p": _accuracy("how well the words' meaning is found in the reference (BERTScore)", _ENCODER),
    "bertscore-r": _accuracy("how well the reference's meaning is covered (BERTScore)", _ENCODER),
    "bertscore-f": _accuracy("closeness in meaning to the reference (BERTScore)", _ENCODER),
    "da-bertscore-p": _accuracy("BERTScore precision that weighs difficult words more", _DIFFICULTY),
    "da-bertscore-r": _accuracy("BERTScore recall that weighs difficult words more", _DIFFICULTY),
    "da-bertscore-f": _accuracy("BERTScore that weighs difficult words more", _DIFFICULTY),
}

POS_BLEU_MEASURES = {
    f"pos-bleu-{n}": _accuracy(
        f"part-of-speech sequences shared with the reference (POS-BLEU-{n})",
        f"tags:{{tags}}|punct:no|smooth:add-k[1]|order:{n}",
    )
    for n in (1, 2, 3, 4)
}

WORD_CLASS_MEASURES = {
    name: _count(description, "|tags:{tagger}")
    for name, description in {
        "verb-form-errors": "verbs in another form than in the reference",
        "nominal-form-errors": "nouns, adjectives and pronouns in another form than in the reference",
        "content-word-errors": "nouns, verbs, adjectives and adverbs that differ from the reference's",
        "function-word-errors": "prepositions, pronouns and determiners that differ from the reference's",
        "auxiliary-errors": "auxiliary verbs and particles that differ from the reference's",
        "conjunction-errors": "conjunctions that differ from the reference's",
    }.items()
}

MEASURES = TEXT_MEASURES | BERTSCORE_MEASURES | POS_BLEU_MEASURES | WORD_CLASS_MEASURES
