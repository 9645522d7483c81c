"""Which predictors each shipped model may use for each outcome, and what its file says of it."""

from typing import NamedTuple

from mtqa_plugin.segment import CATEGORIES, OUTCOMES


class Choice(NamedTuple):
    forced: dict[str, list[str]]
    candidates: dict[str, list[str]]
    alarms: dict[str, float]  # Each outcome's part of the share of sound segments that may be flagged.
    floor: float = 0.0  # A calibrated probability under this never flags, however short the segment.


def by_outcome(**names: str) -> dict[str, list[str]]:
    return {outcome: names[outcome].split() for outcome in OUTCOMES}


def joined(*tables: dict[str, list[str]]) -> dict[str, list[str]]:
    return {
        outcome: list(dict.fromkeys(name for table in tables for name in table[outcome]))
        for outcome in OUTCOMES
    }


# A category is offered only what bears on it, so that an explanation makes sense to a translator.
CUES = by_outcome(
    any="""length source_length too_short too_long copied_words doubled_words non_words foreign_words
        negation_lost negation_added modal_swapped link_swapped agreement_clash case_clash question_mismatch
        source_noun_stacks source_word_length first_person_past second_person source_back_references""",
    predication="""length agreement_clash tense_mismatch future_added person_mismatch first_person_past
        second_person source_back_references source_participles""",
    modality="""length negation_lost negation_added negation_gap negation_unpaired modal_lost modal_added
        modal_swapped modal_gap conditional_mismatch order_mismatch question_mismatch source_negations
        source_modals""",
    correlativeness="""length case_clash agreement_clash source_noun_stacks added_pronouns
        source_back_references""",
    compound="""length link_lost link_added link_swapped link_surplus link_shortfall comma_missing
        source_links""",
    lexical="""length source_length too_short too_long copied_words copied_names doubled_words repeated_words
        non_words foreign_words source_non_words source_noun_stacks source_word_length source_capitals""",
)
ALWAYS = by_outcome(
    any="segment_agreed length",
    predication="planted_predication sure_predication agreement_clash",
    modality="planted_modality sure_modality negation_gap negation_unpaired modal_swapped question_mismatch",
    correlativeness="planted_correlativeness sure_correlativeness case_clash",
    compound="planted_compound link_swapped",
    lexical="planted_lexical sure_lexical",
)
HEAD = joined(
    {"any": []} | {name: [f"{kind}_{name}" for kind in ("marked", "segment")] for name in CATEGORIES},
    by_outcome(
        any="""planted_any marked_any segment_any segment_penalty marked_major unmatched_target
            unmatched_source""",
        predication="",
        modality="",
        correlativeness="marked_any",
        compound="",
        lexical="marked_any marked_major omitted_words unmatched_target unmatched_source",
    ),
)
OVERLAP = "bleu-1 bleu-4-smooth chrf chrf++ meteor ter character bertscore-f"
AGAINST_REFERENCE = by_outcome(
    any=f"{OVERLAP} inflection-errors lexical-errors missing-errors extra-errors content-word-errors",
    predication=f"{OVERLAP} verb-form-errors inflection-errors auxiliary-errors",
    modality="bleu-4-smooth auxiliary-errors verb-form-errors",
    correlativeness=f"""{OVERLAP} nominal-form-errors function-word-errors inflection-errors order-errors
        pos-bleu-2""",
    compound="conjunction-errors",
    lexical=f"{OVERLAP} lexical-errors missing-errors extra-errors content-word-errors",
)
ALARMS = dict(zip(OUTCOMES, (0.035, 0.028, 0.015, 0.024, 0.01, 0.012), strict=True))
# Without the encoder only the cues of grammar tell much, so the light model keeps mostly quiet.
LIGHT_ALARMS = dict(zip(OUTCOMES, (0.004, 0.01, 0.015, 0.01, 0.01, 0.001), strict=True))

CHOICES = {
    "default": Choice(ALWAYS, joined(HEAD, CUES), ALARMS, floor=0.5),
    "reference": Choice(ALWAYS, joined(HEAD, CUES, AGAINST_REFERENCE), ALARMS),
    "light": Choice({outcome: ["length"] for outcome in OUTCOMES}, CUES, LIGHT_ALARMS),
}

DESCRIPTIONS = {
    "default": "Needs no reference translation.",
    "reference": "For segments that have a reference translation.",
    "light": "Needs no encoder and no download, and finds far less.",
    "paper": "The published method on QRev with the paper's own measures, for comparison; needs a reference.",
}
TESTED_PAIRS = ("en-hr", "en-sr", "en-ru", "en-cs", "en-de", "en-es", "en-fr")
CREDITS = (
    "QRev annotations: Maja Popović and her evaluators (COLING 2020), CC BY",
    "WMT20, WMT21 and WMT23 MQM ratings: professional translators for Google (Freitag et al.), Apache-2.0",
    "Bio-MQM: medical linguists for Zouhar, Ding, Currey, Badeka, Wang and Thompson (2024), Apache-2.0",
    "NTREX-128: Federmann, Kocmi and Xin (2022), CC BY-SA 4.0, with errors planted by script",
    "UD Slovak-SNK: Gajdošová, Šimková and Zeman, CC BY-SA 4.0, with errors planted by script",
    "Django's interface translations: its translators, BSD-3-Clause, for thresholds only",
)
