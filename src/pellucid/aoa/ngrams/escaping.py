"""Spell any token so that KenLM reads it as one ordinary word."""

import re
from collections.abc import Sequence

# "<" opens KenLM's own symbols, white space and NUL end a word, and lone surrogates have no UTF-8.
_UNSAFE = re.compile(r"[%<\s\x00\ud800-\udfff]")


def escape(token: str) -> str:
    """Percent-encode what KenLM would misread. Different tokens stay different.

    >>> [escape(token) for token in ["wolf", "<s>", "New York", ""]]
    ['wolf', '%003cs>', 'New%0020York', '%']
    """
    return _UNSAFE.sub(lambda match: f"%{ord(match[0]):04x}", token) or "%"


def escape_sentence(sentence: Sequence[str]) -> str:
    """Give a sentence as lmplz and KenLM's queries take it, without a line ending."""
    return " ".join(map(escape, sentence))
