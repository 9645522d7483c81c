"""How well terms are matched and checked."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from bench import term_peers as peers
from bench import term_sets as sets
from bench.harness import treebank
from bench.publishing import publish, table
from mtqa_plugin.checks.terms import check_terms
from mtqa_plugin.language.lemmas import lemma
from mtqa_plugin.measures.measurer import Measurer
from mtqa_plugin.terms import load_termbase
from mtqa_plugin.terms.morphology import morphology
from mtqa_plugin.terms.tags import Tagger, parse_tags

PEERS = {
    "exact": partial(peers.literal, occurs=peers.as_words),
    "substring": partial(peers.literal, occurs=peers.as_substring),
    "pofilter": peers.pofilter,
}
PARALLEL = ("sk", "cs", "de", "ru", "hr", "pl", "es", "fr", "ko", "ja", "zh")
METHOD = """\
- "exact" looks for whole words and "substring" for the letters anywhere. pofilter takes no termbase, so it
  gets the source terms as its lists of words to translate and to keep.
- Word forms: each lemma of UD Slovak-SNK's test part (Gajdošová, Šimková and Zeman) is tried on every form
  with its first letter. The endings were tuned on the dev part.
- Alarms: segments with a finding, without word alignment. Only Mozilla and WMT23 (Semenov et al.) follow
  their termbases; in Tilde's manuals (Bergmanis and Pinnis) and FLORES an alarm is often right. FLORES has
  16 model-written terms. These alarms were read during development, which may flatter mtqa.
- Faults: one term a segment is replaced, left out or left in English. mtqa has the whole termbase and must
  name that term; the others get it alone.
- KpopMT (Kim, Kim and Bak) is tagged anew from its termbases. mtqa prefers the longer of two terms, and also
  tags forms with a particle, other capitals and repeats."""


Rows = Iterator[tuple[object, ...]]  # The heads first.


def word_forms() -> Rows:
    """Every noun, name, adjective and verb lemma is a term, tried on every form with its first letter."""
    lemmas_of, inflected = defaultdict(set), set()
    for form, base, kind, _ in (word for _, words in treebank("test") for word in words):
        if form.isalpha() and base.isalpha():
            lemmas_of[form.lower()].add(base.lower())
            if kind in ("NOUN", "PROPN", "ADJ", "VERB") and len(base) > 2:
                inflected.add((base.lower(), form.lower()))
    terms = defaultdict(set)
    for term, _ in inflected:
        terms[term[0]].add(term)
    tried = inflected | {(term, form) for form in lemmas_of for term in terms[form[0]]}
    changed = {(term, form) for term, form in inflected if term != form}
    slovak = morphology("sk")
    matchers: dict[str, Callable[[str, str], bool]] = {
        "mtqa, to raise an alarm": slovak.inflects,
        "mtqa, to accept a translation": partial(slovak.inflects, lenient=True),
        "lemmatiser alone": lambda term, form: lemma(form, "sk") in (term, lemma(term, "sk")) or term == form,
        "exact": str.__eq__,
        "substring": peers.as_substring,
    }
    yield (
        "Matcher",
        f"All {len(inflected):,} forms",
        f"The {len(changed):,} that differ from the lemma",
        "False matches",
    )
    for name, matches in matchers.items():
        found = {pair for pair in tried if matches(*pair)}
        false = sum(term not in lemmas_of[form] for term, form in found)
        yield (
            name,
            len(found & inflected) / len(inflected),
            len(found & changed) / len(changed),
            false / len(found),
        )


def collections() -> Iterator[tuple[str, list[sets.Job]]]:
    yield "Mozilla, sk", sets.mozilla()
    yield "WMT23, cs, terms as quoted", sets.wmt23(other_form=False)
    yield "WMT23, cs, terms in another form", sets.wmt23(other_form=True)
    yield from ((f"Tilde, {language}", sets.tilde(language)) for language in ("de", "et", "lt", "lv"))
    yield from ((f"FLORES, {language}", sets.parallel(language)) for language in PARALLEL)


def alarms() -> Rows:
    yield ("Text", "Segments", "mtqa", *PEERS)
    for name, jobs in collections():
        counts: Counter[str] = Counter()
        for job in jobs:
            checks = {"mtqa": peers.mtqa(job.termbase)} | {
                peer: make(job.pairs) for peer, make in PEERS.items()
            }
            counts.update({tool: sum(map(check, job.segments)) for tool, check in checks.items()})
        total = sum(len(job.segments) for job in jobs)
        yield (name, total, *(counts[tool] / total for tool in ("mtqa", *PEERS)))


def faults_of(jobs: list[sets.Job]) -> list[tuple[sets.Job, sets.Fault]]:
    chance = random.Random(1)
    others = [target for job in jobs for _, target in job.pairs]
    return [(job, fault) for job in jobs for fault in sets.inject(job, others, chance)]


def is_found(job: sets.Job, fault: sets.Fault) -> bool:
    places = ((f.source_start or 0, f.source_end or 0) for f in check_terms(fault.segment, job.termbase))
    return any(start < fault.end and fault.start < end for start, end in places)


def faults() -> Rows:
    """mtqa must name the spoiled term out of the whole termbase; the others are given that term alone."""
    yield ("Text", "Faults", "mtqa", *PEERS)
    for name, jobs in collections():
        spoiled = faults_of(jobs)
        theirs = (sum(make(fault.pairs)(fault.segment) for _, fault in spoiled) for make in PEERS.values())
        counts = (sum(is_found(*pair) for pair in spoiled), *theirs)
        yield (name, len(spoiled), *(count / len(spoiled) for count in counts))


def pointing() -> Rows:
    """With the default model's alignment: whether "became" points at the word that was put in."""
    spoiled = [
        pair for jobs in (sets.mozilla(), sets.tilde("de"), sets.tilde("lv")) for pair in faults_of(jobs)
    ]
    measured = Measurer(["pair_any"]).measure([fault.segment for _, fault in spoiled])
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (job, fault), measurement in zip(spoiled, measured, strict=True):
        for finding in check_terms(fault.segment, job.termbase, measurement.links):
            if finding.source_start == fault.start:
                is_right = (
                    fault.put[0] < (finding.end or 0) and (finding.start or 0) < fault.put[1] > fault.put[0]
                )
                counts[fault.kind][
                    "nothing" if finding.start is None else "right" if is_right else "wrong"
                ] += 1
    yield ("Fault", "Findings", "Points at the new word", "Points elsewhere", "Points at nothing")
    for kind in sets.FAULTS:
        total = counts[kind].total()
        yield (kind, total, *(counts[kind][outcome] / total for outcome in ("right", "wrong", "nothing")))


def kpopmt() -> Rows:
    """Tags are compared by line and source term. KpopMT's text has spaces where its own tags stood."""
    folder = sets.TERMS / "kpopmt"
    termbase = load_termbase(*sorted(folder.glob("termbase-*")))
    sources, targets = (
        [parse_tags(line) for line in sets.lines(folder / f"tagged.{code}.txt")] for code in ("ko", "en")
    )
    theirs = [Counter(tag.term for tag in tags) for _, tags in targets]
    yield (
        "Tagging",
        "Tags",
        "Shared with KpopMT",
        "Only KpopMT",
        "Only mtqa",
        "Lines with 0, 1, 2, 3 or more",
    )
    taggings = {"KpopMT": theirs}
    for name, lemmas in (("mtqa --surface", False), ("mtqa", True)):
        tagger = Tagger(termbase, "ko", "en", lemmas=lemmas)
        pairs = (tagger.pairs(source[0], target[0]) for source, target in zip(sources, targets, strict=True))
        taggings[name] = [Counter(term.term for term, _ in found) for found in pairs]
    for name, ours in taggings.items():
        total, shared = (
            sum(c.total() for c in ours),
            sum((a & b).total() for a, b in zip(ours, theirs, strict=True)),
        )
        lines = Counter(min(tags.total(), 3) for tags in ours)
        spread = ", ".join(f"{lines[count] / len(ours):.1%}" for count in range(4))
        yield (name, total, shared, sum(c.total() for c in theirs) - shared, total - shared, spread)


def main() -> None:
    parts = {
        "Word forms of the Slovak treebank": word_forms,
        "Alarms on people's translations": alarms,
        "Injected faults found": faults,
        "What a finding points at": pointing,
        "Tagging KpopMT": kpopmt,
    }
    tables = []
    for title, part in parts.items():
        heads, *rows = (
            [f"{cell:.1%}" if isinstance(cell, float) else cell for cell in row] for row in part()
        )
        tables.append(table(heads, rows, title))
    publish("terms", "Accuracy of the term check", "bench.accuracy_terms", METHOD, *tables)


if __name__ == "__main__":
    main()
