"""Words as the Penn Treebank splits them, with their offsets.

Library tokenisers rewrite the text, or keep contractions whole; evidence needs the offsets and the parser
needs the split. Text that is already tokenised comes through unchanged. In scripts that are written without spaces,
ICU's dictionaries find the words.
"""

import re
from collections.abc import Iterable
from itertools import accumulate, pairwise

import regex
from icu4py.breakers import WordBreaker

from pellucid.text.spans import Span

ABBREVIATIONS = "Mr|Mrs|Ms|Messrs|Dr|Prof|St|Sr|Jr|Rev|Capt|Col|Gen|Lt|Sgt|Mt|Inc|Ltd|Corp|vs"

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}]"  # Accents and vowel signs stay with their letter
_CLITIC = rf"(?i:n['’]t|['’](?:s|m|d|re|ve|ll))(?!{_LETTER})"
_WORD = regex.compile(
    rf"""
    (?:{ABBREVIATIONS})\.
    | (?:[A-Za-z]\.){{2,}}                       # U.S., e.g.
    | \d+(?:[.,:]\d+)+                           # 3.5, 1,000, 10:30
    | {_CLITIC}
    | {_LETTER}(?:(?!{_CLITIC})(?:{_LETTER}|[-'’\u200c\u200d](?={_LETTER})))*
    | (?P<unspaced>(?:{_UNSPACED}\p{{M}}*)+)
    | \.{{2,}} | -{{2,}} | `` | ''
    | \p{{Regional_Indicator}}{{1,2}}              # A flag
    | (?![\s\x1c-\x1f])\X                        # Any other character, such as an emoji of several parts
    """,
    regex.VERBOSE | regex.VERSION1,
)
_CLOSES = regex.compile(rf"[.,;:!?)\]}}\"']+|{_CLITIC}", regex.VERSION1)

_BRACKETS = {"(": "-LRB-", ")": "-RRB-", "[": "-LSB-", "]": "-RSB-", "{": "-LCB-", "}": "-RCB-"}
_PLAIN = {escape: bracket for bracket, escape in _BRACKETS.items()} | {"``": '"', "''": '"', "`": "'"}
_STRAIGHT = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'"})


def split_words(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The words and punctuation of `text[start:end]`, with offsets into `text`."""
    words = []
    for match in _WORD.finditer(text, start, len(text) if end is None else end):
        if match.lastgroup == "unspaced":
            # ICU's own offsets count UTF-16 units, so they are summed from the words instead.
            ends = accumulate(map(len, WordBreaker(match[0], "und")), initial=match.start())
            words += [Span.of(text, *place) for place in pairwise(ends)]
        else:
            words.append(Span(match[0], *match.span()))
    return words


def is_punctuation(word: str) -> bool:
    return not any(character.isalnum() for character in word)


def plain_form(token: str) -> str:
    """A treebank token as it is typed: real brackets, straight quotes and no backslash escapes."""
    return _PLAIN.get(token) or re.sub(r"\\([/*])", r"\1", token).translate(_STRAIGHT)


def treebank_form(word: Span, text: str) -> str:
    """A word of `text` as a treebank writes it: brackets by name, and quotes that open or close."""
    token = word.text.translate(_STRAIGHT)
    if token in ('"', "'"):
        before, after = text[max(word.start - 1, 0) : word.start], text[word.end : word.end + 1]
        free = before.strip() in ("", "(", "[", '"', "'") or (before in "-—" and after.isalnum())
        opens = word.text in "“‘" or (word.text not in "”’" and free and bool(after.strip()))
        return ("`" if opens else "'") * (2 if token == '"' else 1)
    return "--" if token == "—" else _BRACKETS.get(token, token)


def plain_text(tokens: Iterable[str]) -> str:
    """Treebank tokens as running text, for a model that reads spaces."""
    text, opened = "", True
    for token in tokens:
        word = plain_form(token)
        opens = token in ("``", "`") or word in ("(", "[", "{")
        closes = not opens and _CLOSES.fullmatch(word)
        text += word if opened or closes else f" {word}"
        opened = opens
    return text


def lower_case_words(text: str) -> list[str]:
    """Without the punctuation, for counting and comparing."""
    return [word.text.lower() for word in split_words(text) if word.text[0].isalnum()]
