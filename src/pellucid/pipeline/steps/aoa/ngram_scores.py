"""The global, local and word-class models' scores of every candidate."""

from pathlib import Path

from pellucid.aoa.features import LanguageModels
from pellucid.corpora.cloze import read_questions
from pellucid.display.progress import track
from pellucid.files import write_jsonl


def run(*, ngrams: Path, questions: Path, scores: Path) -> None:
    write_jsonl(scores, map(LanguageModels(ngrams).features, track(read_questions(questions), "scoring")))
