"""The three language models that check a candidate in its sentence (Cui et al. 2017, section 4)."""

import math
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from pellucid.aoa.nbest import NBest
from pellucid.aoa.ngrams.kenlm_models import KenLM, check_order, estimate
from pellucid.aoa.ngrams.kneser_ney import KneserNey
from pellucid.aoa.ngrams.word_classes import WordClasses, cluster_words
from pellucid.aoa.settings import LanguageModelSettings, WordClassSettings
from pellucid.corpora.cloze import Question
from pellucid.training.saving import open_saved, saving

KIND = "aoa-language-models"


class LanguageModels:
    """A global model and a word-class model of the training books, and a local one of each question's document."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.settings = open_saved(folder, KIND, LanguageModelSettings)
        check_order(self.settings.order)
        self.global_model = KenLM(folder / "global.lm")
        self.class_model = KenLM(folder / "word_class.lm")
        self.classes = WordClasses.load(folder / "word_classes.json")

    @classmethod
    def estimate(
        cls,
        sentences: Sequence[Sequence[str]],
        folder: Path,
        settings: LanguageModelSettings,
        word_classes: WordClassSettings,
    ) -> tuple[Self, list[str]]:
        """Estimate the models into `folder`, as KenLM reads only files. Also returns the estimators that ran."""
        check_order(settings.order)
        lowered = [[word.lower() for word in sentence] for sentence in sentences]
        classes = cluster_words(lowered, word_classes.classes, word_classes.passes)
        texts = {"global.lm": lowered, "word_class.lm": [classes.encode(sentence) for sentence in lowered]}
        with saving(folder, KIND, settings) as staged:
            classes.save(staged / "word_classes.json")
            used = {estimate(text, staged / name, settings.order, settings.estimator) for name, text in texts.items()}
        return cls(folder), sorted(used)

    def save(self, folder: Path) -> None:
        shutil.copytree(self.folder, folder)

    def n_best(self, question: Question, log_probabilities: Mapping[str, float], size: int) -> NBest:
        """The first `size` of the reader's ranked candidates, each scored in the filled-in query."""
        context = ([word.lower() for word in sentence] for sentence in question.context)
        local_model = KneserNey(context, self.settings.order)
        candidates = list(log_probabilities)[:size]
        to_nats = math.log(10)
        features = [
            (
                log_probabilities[candidate],
                to_nats * self.global_model.score(sentence),
                to_nats * local_model.score(sentence),
                to_nats * self.class_model.score(self.classes.encode(sentence)),
            )
            for candidate, sentence in zip(candidates, map(question.filled, candidates), strict=True)
        ]
        return NBest(candidates, features, question.answer)
