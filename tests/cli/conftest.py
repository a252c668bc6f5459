"""The command in this process, and a tiny model of each kind that it trained."""

import csv
import io
import json
import shutil
import threading
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

import pytest

from pellucid.cli.app import main


@dataclass
class Finished:
    out: str
    err: str

    def json(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(scope="session")
def pellucid():
    def run(*arguments, status=0):
        with (
            redirect_stdout(io.StringIO()) as out,
            redirect_stderr(io.StringIO()) as err,
            pytest.raises(SystemExit) as end,
        ):
            main(list(map(str, arguments)))
        assert end.value.code == status, err.getvalue()
        return Finished(out.getvalue(), err.getvalue())

    return run


@pytest.fixture(scope="session")
def write():
    def write(path, *rows):
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return path

    return write


@pytest.fixture(scope="session")
def trainings(root, write, tiny_encoder, tiny_t5, tmp_path_factory):
    """The arguments that train each verb's model, less --out."""
    folder, sample = tmp_path_factory.mktemp("data"), root / "data/sample"
    reviews, triplets = (
        [line.split("\t") for line in (sample / name / "train.tsv").read_text().splitlines()[:41]]
        for name in ("reviews", "triplets")
    )
    pairs = [["source", "target"], *([f"{a} {negative}", b] for a, b, negative in triplets[1:15])]
    runs = [
        ("classify", write(folder / "reviews.csv", *reviews), ["--model", tiny_encoder]),
        ("compare", write(folder / "triplets.csv", *triplets), ["--model", tiny_encoder]),
        ("steer", write(folder / "pairs.csv", *pairs), ["--model", tiny_t5]),
        ("answer", sample / "stories/dev", []),
    ]
    return {
        verb: ["train", verb, "--data", data, "--epochs", 1, "--no-mlflow", *options] for verb, data, options in runs
    }


@pytest.fixture(scope="session")
def models(pellucid, trainings, tmp_path_factory):
    """A folder with each verb's model, and the classifier's reviews.csv."""
    folder = tmp_path_factory.mktemp("models")
    shutil.copy(trainings["classify"][3], folder)
    for verb, arguments in trainings.items():
        (folder / f"{verb}.log").write_text(pellucid(*arguments, "--out", folder / verb).out)
    return folder


@pytest.fixture(scope="session")
def app(models):
    from pellucid.cli.serve.models import Models
    from pellucid.cli.serve.server import create_app

    return create_app(Models([models], []))


@pytest.fixture
def address(app):
    """Of the app, on a real server."""
    from werkzeug.serving import make_server

    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever).start()
    yield f"http://127.0.0.1:{server.port}/"
    server.shutdown()


@pytest.fixture
def endless_comparison(monkeypatch):
    """`compare` runs its model until it is stopped. The events are set when it starts and when it ends."""
    from pellucid import RCMDScorer
    from pellucid.display.progress import Progress

    started, ended, test_is_over = (threading.Event() for _ in range(3))

    def compare(scorer, *_):
        try:
            with Progress("comparing", 40) as progress:
                progress.advance(steps=10)
                started.set()
                while not test_is_over.wait(0.01):
                    scorer.compare_many([("good", "bad")])
        finally:
            ended.set()

    monkeypatch.setattr(RCMDScorer, "compare", compare)
    yield started, ended
    test_is_over.set()
