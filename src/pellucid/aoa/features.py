"""The three language models that check a candidate in its sentence (Cui et al. 2017, section 4)."""

import math
import shutil
import sys
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pellucid.aoa.nbest import Features
from pellucid.aoa.ngrams.kenlm_models import KenLM, check_order, estimate
from pellucid.aoa.ngrams.kneser_ney import KneserNey
from pellucid.aoa.ngrams.word_classes import WordClasses, cluster_words
from pellucid.aoa.settings import LanguageModelSettings, WordClassSettings
from pellucid.corpora.cloze import Question
from pellucid.files import read_json, write_json
from pellucid.models.saving import open_saved, saving

KIND = "aoa-language-models"


class LanguageModels:
    """A global model and a word-class model of the training books, and a local one of each question's document."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.settings = open_saved(folder, KIND, LanguageModelSettings)
        check_order(self.settings.order)
        self.global_model = KenLM(folder / "global.lm")
        self.class_model = KenLM(folder / "word_class.lm")
        self.classes = read_json(folder / "word_classes.json", WordClasses)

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
        # Interned, since a string for each of CNN's 70 million words would take gigabytes.
        lowered = [[sys.intern(word.lower()) for word in sentence] for sentence in sentences]
        classes = cluster_words(lowered, word_classes.classes, word_classes.passes)
        texts = {"global.lm": lowered, "word_class.lm": [classes.encode(sentence) for sentence in lowered]}
        with saving(folder, KIND, settings) as staged:
            write_json(staged / "word_classes.json", classes)
            used = {estimate(text, staged / name, settings.order, settings.estimator) for name, text in texts.items()}
        return cls(folder), sorted(used)

    def save(self, folder: Path) -> None:
        shutil.copytree(self.folder, folder)

    def __getstate__(self) -> dict[str, bytes]:
        """KenLM reads only files, and these may be gone by the time that a pickle is opened."""
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def __setstate__(self, files: dict[str, bytes]) -> None:
        folder = Path(tempfile.mkdtemp(prefix="pellucid-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
        LanguageModels.__init__(self, folder)

    def features(self, question: Question) -> Features:
        """Each model's score of the query, filled in with each candidate."""
        context = ([word.lower() for word in sentence] for sentence in question.context)
        local_model, nats = KneserNey(context, self.settings.order), math.log(10)
        filled = [question.filled(candidate) for candidate in question.candidates]
        return {
            "global": [nats * self.global_model.score(sentence) for sentence in filled],
            "local": [nats * local_model.score(sentence) for sentence in filled],
            "word_class": [nats * self.class_model.score(self.classes.encode(sentence)) for sentence in filled],
        }
