"""What a generator has to beat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from pellucid.focus.examples import FocusExample
from pellucid.text.words import split_words


def unigram_surprisals(
    train: Sequence[Sequence[int]], test: Sequence[Sequence[int]], vocabulary_size: int
) -> NDArray[np.float64]:
    """Rows for `perplexity` from the training targets' token counts, with Witten-Bell smoothing."""
    counts = np.bincount([token for target in train for token in target], minlength=vocabulary_size)
    types = np.count_nonzero(counts)
    surprisal = -np.log((counts + types / len(counts)) / (counts.sum() + types))
    return np.array([(surprisal[list(target)].sum(), len(target)) for target in test], dtype=np.float64)


def overlap_scores(example: FocusExample, text: str) -> NDArray[np.float64]:
    """For each sentence, the number of distinct words that it shares with `text`, without English stop words."""
    wanted = set(content_words(text))
    return np.array(
        [len(wanted.intersection(content_words(sentence.text))) for sentence in example.sentences], dtype=np.float64
    )


class Keywords:
    """Keyword control: a highlight's rarest words are put before the source."""

    def __init__(self, train: Sequence[FocusExample], count: int) -> None:
        sentences = {sentence.text for example in train for sentence in example.sentences}
        self._frequencies = Counter(word for sentence in sentences for word in set(content_words(sentence)))
        self._count = count

    def prompted(self, example: FocusExample, prompt: str) -> FocusExample:
        """Prompt the example with up to `count` words of each highlight, in their order, followed by `prompt`."""
        chosen: list[str] = []
        for highlight in sorted(example.highlights, key=lambda span: span.start):
            words = [word for word in dict.fromkeys(content_words(highlight.text)) if word not in chosen]
            rarest = sorted(words, key=self._frequencies.__getitem__)[: self._count]
            chosen += [word for word in words if word in rarest]
        return replace(example, prompt=f"keywords: {', '.join(chosen)}. {prompt}")


def content_words(text: str) -> list[str]:
    """List the text's words in lower case, without punctuation or English stop words."""
    words = (word.text.lower() for word in split_words(text))
    return [word for word in words if word[0].isalnum() and word not in ENGLISH_STOP_WORDS]
