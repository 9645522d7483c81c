"""Which predictors each shipped model may use for each outcome, and what its file says of it."""

from typing import NamedTuple

from mtqa_plugin.segment import CATEGORIES, OUTCOMES


class Choice(NamedTuple):
    forced: dict[str, list[str]]
    candidates: dict[str, list[str]]
    false_alarms: dict[str, float]  # The share of each set's sound segments that may be flagged.

    @property
    def predictors(self) -> list[str]:
        return sorted({name for names in joined(self.forced, self.candidates).values() for name in names})


class Description(NamedTuple):
    description: str
    credits: tuple[str, ...]
    languages: tuple[str, ...] = ("en-sk", "en-cs", "en-ru", "en-hr", "en-sr")
    calibrated: tuple[str, ...] = OUTCOMES


def by_outcome(**names: str) -> dict[str, list[str]]:
    """A major error takes the predictors of any error."""
    return {outcome: names["any" if outcome == "major" else outcome].split() for outcome in OUTCOMES}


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
    any="segment_agreed planted_any",
    predication="planted_predication sure_predication agreement_clash",
    modality="planted_modality sure_modality negation_gap negation_unpaired modal_swapped question_mismatch",
    correlativeness="planted_correlativeness sure_correlativeness case_clash",
    compound="planted_compound link_swapped",
    lexical="planted_lexical sure_lexical",
)
HEAD = joined(
    {"any": [], "major": []}
    | {name: [f"{kind}_{name}" for kind in ("marked", "segment")] for name in CATEGORIES},
    by_outcome(
        any="""marked_any segment_any segment_penalty marked_major unmatched_target
            unmatched_source""",
        predication="",
        modality="",
        correlativeness="marked_any",
        compound="",
        lexical="marked_any marked_major omitted_words unmatched_target unmatched_source",
    ),
)
# None of these needs the small encoder, so `reference` runs on the one download.
OVERLAP = "bleu-1 bleu-4-smooth chrf chrf++ meteor ter character"
AGAINST_REFERENCE = by_outcome(
    any=f"{OVERLAP} inflection-errors lexical-errors missing-errors extra-errors",
    predication=f"{OVERLAP} inflection-errors",
    modality="bleu-4-smooth",
    correlativeness=f"{OVERLAP} inflection-errors order-errors",
    compound="bleu-4-smooth",
    lexical=f"{OVERLAP} lexical-errors missing-errors extra-errors",
)
PAIR = {outcome: [f"pair_{outcome}"] for outcome in OUTCOMES}
BESIDE_PAIR = {outcome: [f"word_{outcome}"] for outcome in OUTCOMES}
# Most major errors are of meaning, so what tells of them tells of that category too.
BESIDE_PAIR["lexical"] += ["pair_any", "pair_major", "word_major"]

CHOICES = {
    "default": Choice(PAIR, BESIDE_PAIR, {"mt-flores": 0.09, "interface": 0.03}),
    "reference": Choice(PAIR, joined(BESIDE_PAIR, AGAINST_REFERENCE), {"mt-flores": 0.08}),
    "fast": Choice(ALWAYS, joined(HEAD, CUES), {"mt-flores": 0.1, "ntrex": 0.15, "interface": 0.05}),
    # Without an encoder only the cues of grammar tell much, so this model keeps mostly quiet.
    "light": Choice({outcome: ["length"] for outcome in OUTCOMES}, CUES, {"mt-flores": 0.05, "ntrex": 0.05}),
}

QREV = "QRev annotations: Maja Popović and her evaluators (COLING 2020), CC BY"
MODEL_LABELLED = (
    "Machine translations of FLORES (CC BY-SA 4.0) and WMT texts from Mozilla's evaluations (MPL-2.0), "
    "model-labelled",
    "Sentence pairs with planted errors, model-written",
)
EVERY_CREDIT = (
    *MODEL_LABELLED,
    QREV,
    "WMT20, WMT21 and WMT23 MQM ratings: professional translators for Google (Freitag et al.), Apache-2.0",
    "Bio-MQM: medical linguists for Zouhar, Ding, Currey, Badeka, Wang and Thompson (2024), Apache-2.0",
    "NTREX-128: Federmann, Kocmi and Xin (2022), CC BY-SA 4.0",
    "Django's interface translations: its translators, BSD-3-Clause",
    "Interface translations of programs in Debian 12: their translators, under each program's licence",
)
TREEBANK = "UD Slovak-SNK: Gajdošová, Šimková and Zeman, CC BY-SA 4.0, with errors planted by script"
DESCRIPTIONS = {
    "default": Description("Needs no reference translation.", EVERY_CREDIT),
    "reference": Description("For segments that have a reference translation.", EVERY_CREDIT),
    "fast": Description("Has the small encoder: quicker, and finds less.", (*EVERY_CREDIT, TREEBANK)),
    "light": Description("Needs no encoder and no download, and finds far less.", MODEL_LABELLED),
    "paper": Description(
        "The published method on QRev with the paper's own measures, for comparison; needs a reference.",
        (QREV,),
        ("en-hr", "en-sr"),
        ("any", "predication", "correlativeness", "lexical"),
    ),
}
