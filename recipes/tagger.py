"""Train the part-of-speech tagger on the dev part of the Slovak treebank, and measure it on the test part.

python -m recipes.tagger
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from bench.harness import treebank
from bench.publishing import publish, table
from mtqa_plugin.encoder.loading import load_encoder
from mtqa_plugin.encoder.spec import BASE
from mtqa_plugin.measures.reference import tagger

PENALTIES = (1e-1, 1e-2, 1e-3, 1e-4)


class Part(NamedTuple):
    forms: list[str]
    features: np.ndarray
    tags: np.ndarray


def read_part(name: str) -> Part:
    sentences: list[tuple[str, list[tuple[int, int]]]] = []
    forms, tags = [], []
    for text, words in treebank(name):
        spans, end = [], 0
        for form, _, tag, _ in words:
            # The parts of a contraction are listed, but do not stand in the text.
            if text[end:].lstrip().startswith(form):
                end = text.index(form, end) + len(form)
                if tag in tagger.TAGS:
                    spans.append((end - len(form), end))
                    forms.append(form.lower())
                    tags.append(tagger.TAGS.index(tag))
        sentences.append((text, spans))
    encoded = load_encoder(BASE).encode(text for text, _ in sentences)
    features = np.vstack([tagger.features(encoded[text], spans) for text, spans in sentences])
    return Part(forms, features, np.array(tags))


def fit(features: np.ndarray, tags: np.ndarray, penalty: float) -> np.ndarray:
    """Multinomial regression on standardised features, as weights for the features as they come."""
    centre, spread = features.mean(axis=0), features.std(axis=0)
    centre[-1], spread[-1] = 0, 1
    standard = (features - centre) / spread
    wanted = np.eye(len(tagger.TAGS), dtype=np.float32)[tags]
    shape = (features.shape[1], len(tagger.TAGS))

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(standard @ flat.reshape(shape).astype(np.float32), axis=1)
        gradient = standard.T @ (np.exp(logs) - wanted) / len(tags)
        return -(logs * wanted).sum() / len(
            tags
        ) + penalty * flat @ flat / 2, gradient.ravel() + penalty * flat

    found = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 80})
    weights = found.x.reshape(shape) / spread[:, None]
    weights[-1] -= centre @ weights
    return weights.astype(np.float32)


def accuracy(weights: np.ndarray, features: np.ndarray, tags: np.ndarray) -> float:
    return float(((features @ weights).argmax(axis=1) == tags).mean())


def commonest_tag_accuracy(train: Part, test: Part) -> float:
    seen: dict[str, Counter[int]] = defaultdict(Counter)
    for form, tag in zip(train.forms, train.tags, strict=True):
        seen[form][tag] += 1
    noun = tagger.TAGS.index("NOUN")
    guesses = [seen[form].most_common(1)[0][0] if form in seen else noun for form in test.forms]
    return float((guesses == test.tags).mean())


def main() -> None:
    train = read_part("dev")
    # The file marks no documents, but keeps them together: hold out its end.
    cut = len(train.tags) * 4 // 5
    held_out = {
        penalty: accuracy(
            fit(train.features[:cut], train.tags[:cut], penalty), train.features[cut:], train.tags[cut:]
        )
        for penalty in PENALTIES
    }
    penalty = max(held_out, key=held_out.__getitem__)
    weights = fit(train.features, train.tags, penalty)
    np.save(tagger.WEIGHTS_FILE, weights)

    test = read_part("test")
    method = (
        f"Trained on the {len(train.tags):,} words of the dev part of UD Slovak-SNK (Gajdošová, Šimková and "
        f"Zeman), and tested on the {len(test.tags):,} of its test part."
    )
    rows = [
        ["each form's commonest tag", f"{commonest_tag_accuracy(train, test):.1%}"],
        ["mtqa's", f"{accuracy(weights, test.features, test.tags):.1%}"],
    ]
    publish("tagger", "Parts of speech", "recipes.tagger", method, table(["Tagger", "Right"], rows))


if __name__ == "__main__":
    main()
