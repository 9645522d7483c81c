"""Program code and other notation in a text, which belongs to no language and is copied on purpose."""

import re
from collections.abc import Set
from functools import lru_cache

from mtqa_plugin.language.addresses import prose
from mtqa_plugin.language.placeholders import blank

_CODE_ELEMENT = re.compile(r"<(code|tt|kbd|samp|pre|command|literal)\b[^<>]*>[^<>]*</\1>")
_CODE = re.compile(
    r"""(?<!`)(`{1,3})[^`]+\1(?!`)                # Markdown and reStructuredText
      | \[--?\w[^\[\]]*\] | (?<!\S)--?\w\S*       # a command's options
      | (?<![!-~À-ɏ])
        (?=[!-~À-ɏ]*?(?:[=\\#@]|[a-z]\((?!e?s\)|[&_])|[a-zA-Z0-9]\.\w|::|\w_[!-~]{1,40}_))[!-~À-ɏ]+
      | \b(?:Ctrl|Alt|Shift|Cmd)(?:\ ?\+\ ?\w+)+
      | (?<![A-Za-z])(?:([yYMdDEHhms])\2+(?![A-Za-z])|(?:y{2,4}|M{2,4}|dd|HH|mm|ss){2,}) # a date pattern
    """,
    re.VERBOSE,
)
_JOINING_HYPHEN = re.compile(r"(?:(?<=[%$][\w@])|(?<=\}))-")
_COMMAND = re.compile(
    r"\s*(?:\$ )?(?:git|npm|npx|yarn|pip3?|sudo|apt|brew|docker|kubectl|cargo|curl|ssh|cd|systemctl)"
    r" [ -~]*(?<![a-z][.!?])"
    r"|\s*(?:SELECT .* FROM|INSERT INTO|DELETE FROM|UPDATE \S+ SET|CREATE TABLE) (?=.*[a-z]).*"
)
# A call, an operator between spaces, a member or a name in camel case.
_SYNTAX = re.compile(
    r"\w\((?!e?s\))|\s(?:[-+*/:!<>=]?=|=>|[<>]|&&|\|\|)\s|\w(?:->|::)\w|\b[a-z]+[A-Z][a-z]|[;{]$"
)
_SENTENCE_END = re.compile(r"[.!?…]\s*$")
_LONGEST_LINE = 500
_ACCESS_KEY = re.compile(r"\([&_~]\w\)|[&_~](?=[^\W_])")


@lru_cache(maxsize=8)  # Several checks ask for the same segment in turn.
def without_code(text: str) -> str:
    """`text` with spaces over its code, placeholders and addresses, so that offsets stay as they were."""
    # In "%1-month" the hyphen joins words, and must not pass for an option's once the placeholder is gone.
    plain = prose(_JOINING_HYPHEN.sub(" ", text))
    return blank(plain, [match.span() for match in (*_CODE.finditer(plain), *_CODE_ELEMENT.finditer(text))])


def is_code_line(text: str, common_words: Set[str]) -> bool:
    """Whether all of the text is a command or statement. `common_words` are those that make prose."""
    if len(text) > _LONGEST_LINE:
        return False
    if _COMMAND.fullmatch(text):
        return True
    signs = len(_SYNTAX.findall(prose(text).rstrip()))
    # Keywords such as "for" and "in" are common words too, so each sign of code excuses two.
    common = sum(word in common_words for word in text.lower().split())
    return (
        signs > 0 and common <= 2 * signs - (not text.endswith((":", ")"))) and not _SENTENCE_END.search(text)
    )


def without_access_keys(text: str) -> str:
    """The text without the mark of a menu's key, as in "Sa_ve". With several, they are no such marks."""
    plain, count = _ACCESS_KEY.subn("", text)
    return plain if count == 1 else text
