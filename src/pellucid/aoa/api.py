"""The whole system: a document and a query with a blank in, an answer and its evidence out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pellucid.aoa.features import LanguageModels
from pellucid.aoa.nbest import FEATURES
from pellucid.aoa.reader import Reader
from pellucid.aoa.reranking import rerank
from pellucid.aoa.results import Answer, Candidate
from pellucid.corpora.cloze import BLANK, Question
from pellucid.errors import InputError
from pellucid.text.sentences import split_sentences
from pellucid.text.subwords import require_text
from pellucid.text.words import is_punctuation, split_words, treebank_form
from pellucid.training.saving import open_saved, saving
from pellucid.training.settings import Count, Settings

KIND = "aoa"


class AoAConfig(Settings):
    trained_on: str
    n_best: Count
    weights: dict[str, float]


class AoAReader:
    """Fills a blank with a word of the document, and shows the mentions and features that chose it.

    Example:
        reader = AoAReader.load("results/cpu/aoa/common_nouns/model")
        reader.answer(story, "She opened the XXXXX.", candidates=["door", "river"]).mentions
    """

    def __init__(self, reader: Reader, language_models: LanguageModels, config: AoAConfig) -> None:
        self.reader, self.language_models, self.config = reader, language_models, config

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        folder = Path(folder)
        config = open_saved(folder, KIND, AoAConfig)
        return cls(Reader.load(folder / "reader"), LanguageModels(folder / "language_models"), config)

    def save(self, folder: str | Path) -> None:
        with saving(Path(folder), KIND, self.config) as staged:
            self.reader.save(staged / "reader")
            self.language_models.save(staged / "language_models")

    def answer(self, document: str, query: str, candidates: Sequence[str] | None = None) -> Answer:
        """Fill the XXXXX of `query` with one of `candidates`, or by default with any word of the document."""
        require_text(document, "document")
        require_text(query, "query")
        query_words = [treebank_form(word, query) for word in split_words(query)]
        if query_words.count(BLANK) != 1:
            raise InputError(f"The query must have the word {BLANK} once, not {query_words.count(BLANK)} times.")
        sentences = [split_words(document, span.start, span.end) for span in split_sentences(document)]
        context = [[treebank_form(word, document) for word in sentence] for sentence in sentences]
        spans = [word for sentence in sentences for word in sentence]
        if candidates is None:
            candidates = [word.text for word in spans if not is_punctuation(word.text)]
        question = Question(context, query_words, "", _distinct_words(candidates))

        (reading,) = self.reader.read([question])
        n_best = self.language_models.n_best(question, reading.log_probabilities, self.config.n_best)
        features = dict(zip(n_best.candidates, n_best.features, strict=True))
        ranked = [
            Candidate(word, score, dict(zip(FEATURES, features[word], strict=True)))
            for word, score in rerank(n_best, self.config.weights).items()
        ]
        read = list(zip(spans, question.document(), reading.attention, strict=True))
        mentions = [span.scored(weight) for span, word, weight in read if word == ranked[0].text.lower()]
        return Answer(
            document=document,
            query=query,
            answer=ranked[0].text,
            candidates=ranked,
            mentions=sorted(mentions, key=lambda mention: -mention.score),
            method="aoa_reranked",
            model=f"AoA reader trained on {self.config.trained_on}",
            unknown=[span for span, word, _ in read if word not in self.reader.vocabulary],
            unread=[],
        )


def _distinct_words(candidates: Sequence[str]) -> list[str]:
    if isinstance(candidates, str) or not candidates:
        raise InputError("There must be a list of at least one candidate, or a document with a word in it.")
    distinct: dict[str, str] = {}
    for candidate in candidates:
        words = split_words(candidate)
        if len(words) != 1:
            raise InputError(f"The reader answers with one word, and the candidate {candidate!r} has {len(words)}.")
        word = treebank_form(words[0], candidate)
        distinct.setdefault(word.lower(), word)
    return list(distinct.values())
