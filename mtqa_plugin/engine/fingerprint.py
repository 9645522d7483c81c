"""Hashes of a segment's text, which tie a decision to the words that it was made on."""

from hashlib import blake2b

from mtqa_plugin.segment import Segment

CODE_DIGITS = 4


def digest(*texts: str) -> bytes:
    return blake2b("\0".join(texts).encode("utf-8", "surrogatepass"), digest_size=16).digest()


def text_hash(segment: Segment) -> str:
    """Changes whenever the source or the target does. Users store it, so the recipe must stay."""
    return digest(segment.source, segment.target).hex()[:16]


def text_code(segment: Segment) -> str:
    """The start of the hash, short enough to type. It only tells versions of one segment apart."""
    return text_hash(segment)[:CODE_DIGITS]
