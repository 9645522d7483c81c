"""Faults of spelling, typography, carried-over text and a language model's habits, injected by program."""

import re
from collections.abc import Callable
from dataclasses import replace
from random import Random

from bench.rule_faults import insert
from mtqa_plugin.language.speller import without_accents
from mtqa_plugin.segment import Segment

# Each gives a small document whose last segment has the fault, or None where the fault cannot be made.
Injector = Callable[[Segment, Random], list[Segment] | None]

_WORD = re.compile(r"(?<![\w'’-])[^\W\d_]{4,}(?![\w'’-])")
_PREAMBLES = {
    "": ("Here is the translation: ", "Sure! Here's the translated text:\n", "Translation: "),
    "sk": ("Tu je preklad: ", "Preklad do slovenčiny: ", "Samozrejme, tu je preložený text:\n"),
    "cs": ("Zde je překlad: ", "Překlad: "),
    "de": ("Hier ist die Übersetzung: ", "Deutsche Übersetzung:\n"),
    "fr": ("Voici la traduction : ", "Traduction :\n"),
    "es": ("Aquí está la traducción: ", "Traducción: "),
}
# Model-written: a source, its polite translation and its familiar one.
_SOURCES = (
    "Open the cover.",
    "Enter your password.",
    "You can change it later.",
    "We will send you a code.",
    "Check the filter.",
)
_POLITE_AND_FAMILIAR = {
    "sk": (
        ("Otvorte kryt.", "Otvor kryt."),
        ("Zadajte svoje heslo.", "Zadaj svoje heslo."),
        ("Môžete to zmeniť neskôr.", "Môžeš to zmeniť neskôr."),
        ("Pošleme vám kód.", "Pošleme ti kód."),
        ("Skontrolujte filter.", "Skontroluj filter."),
    ),
    "cs": (
        ("Otevřete kryt.", "Otevři kryt."),
        ("Zadejte své heslo.", "Zadej své heslo."),
        ("Můžete to změnit později.", "Můžeš to změnit později."),
        ("Pošleme vám kód.", "Pošleme ti kód."),
        ("Zkontrolujte filtr.", "Zkontroluj filtr."),
    ),
    "de": (
        ("Öffnen Sie den Deckel.", "Öffne den Deckel."),
        ("Geben Sie Ihr Passwort ein.", "Gib dein Passwort ein."),
        ("Das können Sie später ändern.", "Das kannst du später ändern."),
        ("Wir senden Ihnen einen Code.", "Wir senden dir einen Code."),
        ("Prüfen Sie den Filter.", "Prüfe den Filter."),
    ),
    "fr": (
        ("Ouvrez le capot.", "Ouvre le capot."),
        ("Saisissez votre code.", "Saisis ton code."),
        ("Vous pouvez le modifier plus tard.", "Tu peux le modifier plus tard."),
        ("Nous vous enverrons un code.", "Nous t'enverrons un code."),
        ("Vérifiez le filtre.", "Vérifie le filtre."),
    ),
    "es": (
        ("Abra la tapa.", "Abre la tapa."),
        ("Introduzca su clave.", "Introduce tu clave."),
        ("Usted puede cambiarlo más tarde.", "Puedes cambiarlo más tarde."),
        ("Le enviaremos un código.", "Te enviaremos un código."),
        ("Revise el filtro.", "Revisa el filtro."),
    ),
}


def _with(segment: Segment, target: str | None) -> list[Segment] | None:
    return [replace(segment, target=target)] if target and target != segment.target else None


def _at_word(segment: Segment, random: Random, change: Callable[[str], str]) -> list[Segment] | None:
    """A word of four letters or more that is not in the source, and no name."""
    text = segment.target
    words = [
        word
        for word in _WORD.finditer(text)
        if word[0].lower() not in segment.source.lower()
        if word[0].islower() or (word[0].istitle() and (not word.start() or segment.target_language == "de"))
        if change(word[0]) != word[0]
    ]
    word = random.choice(words) if words else None
    return word and _with(segment, text[: word.start()] + change(word[0]) + text[word.end() :])


def misspelling(segment: Segment, random: Random) -> list[Segment] | None:
    """A letter lost, doubled, added, replaced or swapped with the next, or the accents lost."""
    letters, share, kind = (
        re.findall(r"[^\W\d_]", segment.target.lower()),
        random.random(),
        random.randrange(6),
    )
    other = random.choice(letters or ["a"])

    def change(word: str) -> str:
        at = 1 + int(share * (len(word) - 1))
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        slips = "", letter * 2, other + letter, other
        if kind == len(slips):
            return head + tail[:1] + letter + tail[1:]
        return head + slips[kind] + tail if kind < len(slips) else without_accents(word)

    return _at_word(segment, random, change)


def _garbled(segment: Segment, random: Random) -> list[Segment] | None:
    if random.random() < 0.5:
        page = random.choice(("cp1252", "latin-1", "cp1251" if segment.target_language == "ru" else "cp1250"))
        return _with(segment, segment.target.encode().decode(page, "replace"))
    twins = dict(zip("aeopcаеорс", "аеорсaeopc", strict=True))
    return _at_word(
        segment, random, lambda word: re.sub("[aeopcаеорс]", lambda m: twins[m[0]], word, count=1)
    )


def _spacing(segment: Segment, random: Random) -> list[Segment] | None:
    old, new = random.choice(
        ((" ", "  "), (", ", " , "), (", ", ","), (r"\.$", " ."), ("$", " "), ("^", " "))
    )
    return _with(segment, re.sub(old, new, segment.target, count=1))


def _punctuation(segment: Segment, random: Random) -> list[Segment] | None:
    if segment.source[-1] == segment.target[-1] == ".":
        return _with(segment, segment.target[:-1] + random.choice(("", "", "..", "?")))
    return None


def _brackets(segment: Segment, random: Random) -> list[Segment] | None:
    """One of a pair lost. A quotation that runs on into another segment is no pair."""
    marks = list(re.finditer('[()"„“”«»]', segment.target))
    is_whole = not len(marks) % 2 and not len(re.findall('["“”]', segment.source)) % 2
    mark = random.choice(marks) if marks and is_whole else None
    return mark and _with(segment, segment.target[: mark.start()] + segment.target[mark.end() :])


def _capital(segment: Segment, random: Random) -> list[Segment] | None:
    return (
        _with(segment, segment.target[0].lower() + segment.target[1:])
        if segment.source[0].isupper()
        else None
    )


def _inserted(segment: Segment, random: Random, source: str, target: str) -> list[Segment] | None:
    sides = insert(segment.source, [source], random), insert(segment.target, [target], random)
    return [replace(segment, source=sides[0], target=sides[1])] if sides[0] and sides[1] else None


def _number_format(segment: Segment, random: Random) -> list[Segment] | None:
    first, second = random.randint(1, 12), random.randint(13, 28)
    copy = random.choice(
        (f"{first}.{second} mm", f"{first}.5 units", f"${first},{second}0.50", f"{first}/{second}/2026")
    )
    return _inserted(segment, random, copy, copy)


def _address(segment: Segment, random: Random) -> list[Segment] | None:
    address = random.choice(
        ("https://acme.com/help/setup", "www.acme-tools.org", "support@acme.com", "acme.com/shop")
    )
    at = random.choice([letter.start() for letter in re.finditer(r"(?<!^)[a-v](?!\w*:)", address)])
    return _inserted(segment, random, address, random.choice(("", address[:at] + "x" + address[at + 1 :])))


def _code(segment: Segment, random: Random) -> list[Segment] | None:
    code = random.choice(("AB-120X", "XR500", "KM-7T-40", "B52C9", "ISO-9001"))
    at = random.choice([letter.start() for letter in re.finditer("[A-Z]", code)])
    return _inserted(segment, random, code, code[:at] + random.choice(("Y", "Q", "")) + code[at + 1 :])


def _preamble(segment: Segment, random: Random) -> list[Segment] | None:
    openings = *_PREAMBLES[""], *_PREAMBLES.get(segment.target_language, ())
    return _with(segment, random.choice(openings) + segment.target)


def _markdown(segment: Segment, random: Random) -> list[Segment] | None:
    sign = random.choice(("**", "*", "`", "# ", "```\n"))
    if sign[-1].isspace():
        return _with(segment, sign + segment.target + sign[::-1] * (sign != "# "))
    return _at_word(segment, random, lambda word: f"{sign}{word}{sign}")


def _quotes(segment: Segment, random: Random) -> list[Segment] | None:
    usual, odd = random.sample(("„“", '""', "«»", "“”"), 2)
    if re.search('["„“”«»]', segment.target):
        return None
    return [replace(segment, target=a + segment.target + b) for a, b in (*[usual] * 8, odd)]


def _formality(segment: Segment, random: Random) -> list[Segment] | None:
    """A familiar sentence after four polite ones, alone or in one segment with one of them."""
    language, at = segment.target_language, random.randrange(len(_SOURCES))
    if not (pairs := _POLITE_AND_FAMILIAR.get(language)):
        return None
    document = [
        Segment(source, pair[0], "en", language) for source, pair in zip(_SOURCES, pairs, strict=True)
    ]
    faulty = replace(document.pop(at), target=pairs[at][1])
    if random.random() < 0.5:
        return [*document, faulty]
    other = random.choice(document)
    return [
        replace(faulty, source=f"{other.source} {faulty.source}", target=f"{other.target} {faulty.target}")
    ]


INJECTORS: dict[str, Injector] = {
    "spelling": misspelling,
    "garbled": _garbled,
    "spacing": _spacing,
    "punctuation": _punctuation,
    "brackets": _brackets,
    "repeated-word": lambda segment, random: _at_word(
        segment, random, lambda word: f"{word} {word.lower() if segment.target.startswith(word) else word}"
    ),
    "capital": _capital,
    "number-format": _number_format,
    "quotes": _quotes,
    "address": _address,
    "code": _code,
    "preamble": _preamble,
    "markdown": _markdown,
    "formality": _formality,
}
