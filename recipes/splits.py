"""The frozen split of the trainable data, by document."""

import hashlib
from collections.abc import Mapping
from typing import Any, Literal

Split = Literal["train", "dev", "test"]


def document_number(document: str) -> int:
    """From 0 to 99, by the document's name alone, so that sets which share a document agree."""
    return int.from_bytes(hashlib.sha256(document.encode()).digest()[:8], "big") % 100


def split_of(row: Mapping[str, Any]) -> Split:
    # QRev is the one set with fine labels, so its test part must be large enough to judge categories.
    test_share = 25 if row["set"] == "qrev" else 10
    number = document_number(row["doc"])
    return "test" if number < test_share else "dev" if number < test_share + 15 else "train"
