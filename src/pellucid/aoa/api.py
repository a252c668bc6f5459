"""The whole system: a document and a query with a blank in, an answer and its evidence out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from pellucid.aoa.asking import ask
from pellucid.aoa.features import LanguageModels
from pellucid.aoa.nbest import PRETRAINED, NBest
from pellucid.aoa.pretrained import PretrainedModel
from pellucid.aoa.reader import Reader, ReaderOutput
from pellucid.aoa.reranking import Weights, rerank, shares
from pellucid.aoa.results import Answer, Candidate
from pellucid.aoa.settings import PretrainedSettings
from pellucid.corpora.cloze import Question
from pellucid.errors import InputError, require_choice
from pellucid.models.many import call_for_each
from pellucid.models.saving import open_saved, saving
from pellucid.text.legibility import unknown_warning
from pellucid.text.results import Precision
from pellucid.text.spans import best_first
from pellucid.training.settings import Count, Settings

KIND = "aoa"
PRETRAINED_BEST = 10
"""When no candidates are given, the pretrained feature re-ranks this many of the document's words."""
MOST_UNKNOWN = 0.75
"""Past this share of a document, the result has a warning. It is high, as the reader can match words that are new."""


class PretrainedConfig(Settings):
    settings: PretrainedSettings
    weights: Weights
    """The weights of all the features, tuned with the pretrained feature among them."""


class AoAConfig(Settings):
    trained_on: str
    readers: Count = 1
    n_best: Count
    weights: Weights
    pretrained: PretrainedConfig | None = None


class AoAReader:
    """Fills a blank with a word of the document, and shows the mentions, query words and features that chose it.

    Several readers are an ensemble, and their probabilities are averaged.

    Example:
        reader = AoAReader.load("results/cpu/aoa/cbt_rebuilt/common_nouns/model")
        reader.answer(story, "She opened the XXXXX.", candidates=["door", "river"]).mentions
    """

    def __init__(self, readers: Sequence[Reader], language_models: LanguageModels, config: AoAConfig) -> None:
        self.readers, self.language_models = readers, language_models
        self.name = f"AoA reader trained on {config.trained_on}"
        self.config = config.model_copy(update={"readers": len(readers)})
        self._precision: Precision = "exact"

    @classmethod
    def load(cls, model: str | Path, *, precision: Precision = "exact") -> Self:
        """`precision` is that of the pretrained feature. The reader itself is small, and always exact."""
        require_choice(precision, Precision, "precision")
        folder = Path(model)
        config = open_saved(folder, KIND, AoAConfig)
        readers = [Reader.load(folder / f"reader_{number}") for number in range(config.readers)]
        reader = cls(readers, LanguageModels(folder / "language_models"), config)
        reader.name, reader._precision = str(folder), precision
        return reader

    def save(self, folder: str | Path) -> None:
        with saving(Path(folder), KIND, self.config) as staged:
            for number, reader in enumerate(self.readers):
                reader.save(staged / f"reader_{number}")
            self.language_models.save(staged / "language_models")

    def answer(
        self, document: str, query: str, candidates: Sequence[str] | None = None, *, pretrained: bool = False
    ) -> Answer:
        """Fill the XXXXX of `query` with one of `candidates`, or by default with any word of the document.

        `pretrained` adds a masked language model's score to the paper's features, and downloads it on first use.
        """
        asked = ask(document, query, candidates)
        question = asked.question
        output = ReaderOutput.mean([reader.read([question])[0] for reader in self.readers])
        size = (PRETRAINED_BEST if candidates is None else None) if pretrained else self.config.n_best
        n_best = NBest(question.candidates, {"reader": output.log_probabilities()}).best(size)
        ranked = self._rank(replace(question, candidates=n_best.candidates), n_best, pretrained)
        answer = ranked[0].text
        read = list(zip(asked.document, question.document(), output.attention.tolist(), strict=True))
        votes = output.votes[question.candidates.index(answer)].tolist()
        known = self.readers[0].vocabulary
        unknown = [span for span, word, _ in read if word not in known]
        return Answer(
            warning=unknown_warning("document", document, unknown, MOST_UNKNOWN),
            document=document,
            query=query,
            answer=answer,
            candidates=ranked,
            mentions=best_first(span.scored(weight) for span, word, weight in read if word == answer.lower()),
            query_words=best_first(span.scored(vote) for span, vote in zip(asked.query, votes, strict=True) if vote),
            method="reranked_with_pretrained" if pretrained else "reranked",
            model=self.name,
            precision=self._pretrained[0].precision if pretrained else "exact",
            unknown=unknown,
            query_unknown=[span for span, word in zip(asked.query, question.query, strict=True) if word not in known],
            unread=[],
        )

    def answer_many(
        self,
        documents: Iterable[str],
        queries: Iterable[str],
        candidates: Iterable[Sequence[str] | None] | None = None,
        *,
        pretrained: bool = False,
    ) -> list[Answer]:
        """`queries` and `candidates` have an item for each document."""
        verb = partial(self.answer, pretrained=pretrained)
        return call_for_each(verb, "document", document=documents, query=queries, candidates=candidates)

    def _rank(self, question: Question, n_best: NBest, pretrained: bool) -> list[Candidate]:
        features, weights = n_best.features | self.language_models.features(question), self.config.weights
        if pretrained:
            model, weights = self._pretrained
            (features[PRETRAINED],) = model.log_probabilities([question])
        n_best = replace(n_best, features=features)
        parts = shares(n_best, weights).tolist()
        return [
            Candidate(
                text=n_best.candidates[n],
                score=sum(parts[n]),
                features={name: features[name][n] for name in weights},
                shares=dict(zip(weights, parts[n], strict=True)),
            )
            for n in rerank(n_best, weights)
        ]

    @cached_property
    def _pretrained(self) -> tuple[PretrainedModel, Weights]:
        if (config := self.config.pretrained) is None:
            raise InputError("This reader was saved with no weights for the pretrained feature.")
        return PretrainedModel(config.settings, self._precision), config.weights
