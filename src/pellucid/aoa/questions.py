"""Building cloze questions from tagged books, by the recipe of Hill et al. 2016."""

import random
from collections.abc import Iterator

from pellucid.aoa.settings import QuestionSettings, WordType
from pellucid.corpora.books import TaggedBook
from pellucid.corpora.cloze import BLANK, Question

_COMMON, _NAMED = frozenset({"NN", "NNS"}), frozenset({"NNP", "NNPS"})
# A type's own tags, then those to draw wrong candidates from when the context has too few. None is any tag.
_TAGS: dict[WordType, list[frozenset[str] | None]] = {
    "common_nouns": [_COMMON, None],
    "named_entities": [_NAMED, _COMMON],
}


def build_questions(
    book: TaggedBook,
    word_type: WordType,
    settings: QuestionSettings,
    generator: random.Random,
    shared_context: int | None = None,
) -> Iterator[Question]:
    """One question for each sentence that repeats a word of the wanted type from the sentences before it.

    With `shared_context`, that many sentences in a row have the context of the first, and every such word of
    theirs is blanked in turn. A reader then learns from several questions for each document that it encodes.
    """
    tiers, step = [_words_with(book, tags) for tags in _TAGS[word_type]], shared_context or 1
    for first in range(settings.context_sentences, len(book.sentences), step):
        window = slice(first - settings.context_sentences, first)
        context = book.sentences[window]
        seen = {word.lower(): word for earlier in context for word in earlier}
        # Candidates differ in more than case, because the models read lower case.
        pools = [{word.lower(): word for words in tier[window] for _, word in words} for tier in tiers]
        for line, sentence in enumerate(book.sentences[first : first + step], start=first):
            blanks = [position for position, word in tiers[0][line] if word.lower() in seen]
            for blank in blanks if shared_context or not blanks else [generator.choice(blanks)]:
                # Spelt as in the context, like the others, or its capitals alone would fit the blank.
                answer = (seen | pools[0])[sentence[blank].lower()]
                candidates = _draw_candidates(answer, pools, settings.candidates, generator)
                if len(candidates) == settings.candidates:
                    query = [*sentence[:blank], BLANK, *sentence[blank + 1 :]]
                    yield Question(context, query, answer, generator.sample(candidates, len(candidates)))


def _draw_candidates(answer: str, pools: list[dict[str, str]], count: int, generator: random.Random) -> list[str]:
    """The answer, and wrong words from each pool in turn until there are enough."""
    candidates = {answer.lower(): answer}
    for pool in pools:
        unused = [key for key in pool if key not in candidates]
        for key in generator.sample(unused, min(len(unused), count - len(candidates))):
            candidates[key] = pool[key]
    return list(candidates.values())


def _words_with(book: TaggedBook, wanted: frozenset[str] | None) -> list[list[tuple[int, str]]]:
    """Each sentence's words with a wanted tag, and their positions. Punctuation and numbers never count."""
    return [
        [
            (position, word)
            for position, (word, tag) in enumerate(zip(words, tags, strict=True))
            if word[0].isalpha() and (wanted is None or tag in wanted)
        ]
        for words, tags in zip(book.sentences, book.tags, strict=True)
    ]
