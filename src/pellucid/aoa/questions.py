"""Building cloze questions from tagged books, by the recipe of Hill et al. 2016."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from pellucid.aoa.settings import QuestionSettings, WordType
from pellucid.corpora.cloze import BLANK, Question

_COMMON, _NAMED = frozenset({"NN", "NNS"}), frozenset({"NNP", "NNPS"})
# A type's own tags, then those to draw wrong candidates from when the context has too few. None is any tag.
_TAGS: dict[WordType, list[frozenset[str] | None]] = {
    "common_nouns": [_COMMON, None],
    "named_entities": [_NAMED, _COMMON],
}


@dataclass(frozen=True)
class TaggedBook:
    title: str
    sentences: list[list[str]]
    tags: list[list[str]]


def build_questions(
    book: TaggedBook, word_type: WordType, settings: QuestionSettings, generator: random.Random
) -> Iterator[Question]:
    """One question for each sentence that repeats a word of the wanted type from the sentences before it."""
    tiers = [_words_with(book, tags) for tags in _TAGS[word_type]]
    for line in range(settings.context_sentences, len(book.sentences)):
        window = slice(line - settings.context_sentences, line)
        context, sentence = book.sentences[window], book.sentences[line]
        seen = {word.lower() for earlier in context for word in earlier}
        answerable = [position for position, word in tiers[0][line] if word.lower() in seen]
        if not answerable:
            continue
        blank = generator.choice(answerable)
        # Candidates differ in more than case, because the models read lower case.
        candidates = {sentence[blank].lower(): sentence[blank]}
        for tier in tiers:
            pool = {word.lower(): word for words in tier[window] for _, word in words}
            unused = [key for key in pool if key not in candidates]
            for key in generator.sample(unused, min(len(unused), settings.candidates - len(candidates))):
                candidates[key] = pool[key]
        if len(candidates) == settings.candidates:
            query = [*sentence[:blank], BLANK, *sentence[blank + 1 :]]
            shuffled = generator.sample(list(candidates.values()), len(candidates))
            yield Question(context, query, sentence[blank], shuffled)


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
