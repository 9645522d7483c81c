"""The sizes past which input is refused, each well above what real jobs bring, and cutting text to size."""

from collections.abc import Sequence

MEBIBYTE = 1 << 20

MAX_FILE_BYTES = 16 * 1024 * MEBIBYTE
MAX_DEPTH = 256
MAX_SEGMENT_CHARACTERS = 100_000
# A unit is held in memory whole, and so is any one tag or XML comment.
MAX_UNIT_BYTES = 16 * MEBIBYTE
# Trados keeps all the comments of a file in one element.
MAX_COMMENT_TABLE_BYTES = 256 * MEBIBYTE
MAX_ENTITY_CHARACTERS = 100

MAX_ZIP_MEMBERS = 50_000
MAX_UNPACKED_BYTES = 4 * 1024 * MEBIBYTE
MAX_ARCHIVE_DEPTH = 8
MAX_MEMBER_PATH_CHARACTERS = 1_000
# Tables, PO, JSON Lines and plain text are held in memory whole. For XLSX this is the unpacked size.
MAX_FLAT_FILE_BYTES = 1024 * MEBIBYTE
MAX_SHEET_CELLS = 50_000_000

# Limits of the server. Okapi puts both texts into the address, at up to nine bytes a character.
MAX_REQUEST_BYTES = 4 * MEBIBYTE
MAX_REQUEST_SEGMENTS = 1_000
MAX_REQUESTS_AT_ONCE = 64
MAX_UPLOAD_SECONDS = 30


def listing(names: Sequence[str], most: int = 10) -> str:
    """The first few names, and how many more there are."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def truncated(text: str, length: int) -> str:
    """At most `length` characters, the last of them an ellipsis if any were cut."""
    return text if len(text) <= length else text[: length - 1] + "…"


def shorten(text: str, length: int) -> str:
    """A quotation of prose: on one line, and cut between words to at most `length` before its ellipsis."""
    text = " ".join(text.split())
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"
