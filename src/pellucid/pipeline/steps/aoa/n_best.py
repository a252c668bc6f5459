"""List the reader's best candidates for the dev and test questions, with their features."""

from pathlib import Path

from pellucid.aoa.features import LanguageModels
from pellucid.aoa.reader import Reader
from pellucid.corpora.cloze import read_questions
from pellucid.display.progress import track
from pellucid.files import write_jsonl


def run(*, reader: Path, ngrams: Path, dev: Path, test: Path, n_best: int, dev_lists: Path, test_lists: Path) -> None:
    model, language_models = Reader.load(reader), LanguageModels(ngrams)
    for source, destination in [(dev, dev_lists), (test, test_lists)]:
        questions = read_questions(source)
        read = list(zip(questions, model.read(questions), strict=True))
        write_jsonl(
            destination,
            (
                language_models.n_best(question, reading.log_probabilities, n_best)
                for question, reading in track(read, "features")
            ),
        )
