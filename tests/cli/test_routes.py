import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from pellucid import RCMDScorer
from pellucid.cli.serve.models import Models


def test_only_this_machines_own_page_can_use_only_the_offered_models(app, models, tiny_encoder):
    client, form = app.test_client(), {"model": str(models / "compare"), "a": "good", "b": "good"}
    assert client.post("/api/compare", json=form).json["result"]["score"] == pytest.approx(1)
    assert client.post("/api/compare", json=form, headers={"Host": "elsewhere.invalid"}).status_code == 400
    assert client.post("/api/compare", data=form).status_code == 415
    assert client.post("/api/compare", json=form | {"a": "a" * 3_000_000}).status_code == 413
    assert "not among the models" in client.post("/api/compare", json=form | {"model": str(tiny_encoder)}).json["error"]


def test_health_and_the_list_of_models(app, models):
    client = app.test_client()
    assert client.get("/health").json["status"] == "ok"
    assert client.get("/api/models").json["answer"] == [str(models / "answer")]


def test_a_list_of_inputs_gives_what_each_gives_alone(app, models):
    client, texts = app.test_client(), ["A good film.", "A long, bad book."]
    for verb, shared, field in [("classify", {}, "text"), ("compare", {"a": "A film."}, "b")]:
        body = {"model": str(models / verb), **shared}
        together = client.post(f"/api/{verb}", json=body | {"inputs": [{field: text} for text in texts]}).json[
            "results"
        ]
        alone = [client.post(f"/api/{verb}", json=body | {field: text}).json["result"] for text in texts]
        score = "probability" if verb == "classify" else "score"
        assert [row[field] for row in together] == texts
        assert [row[score] for row in together] == pytest.approx([row[score] for row in alone], abs=1e-5)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ([{"a": "A", "b": "B"}, {"a": "A"}], "Input 2: The second text is empty."),
        ([{"a": "A", "b": "B"}, {"c": "A"}], "Input 2: c"),
        ([{}] * 1001, "at most 1000"),
        (["A"], "inputs"),
    ],
)
def test_a_bad_input_is_named(app, models, inputs, message):
    reply = app.test_client().post("/api/compare", json={"model": str(models / "compare"), "inputs": inputs})
    assert (reply.status_code, message in reply.json["error"]) == (400, True)


def test_work_stops_when_a_client_that_follows_it_hangs_up(address, models, endless_comparison):
    started, ended = endless_comparison
    connection = HTTPConnection(urlsplit(address).netloc)
    body = json.dumps({"model": str(models / "compare"), "a": "A", "b": "B"})
    connection.request(
        "POST", "/api/compare", body, {"Content-Type": "application/json", "Accept": "application/x-ndjson"}
    )
    assert started.wait(120)
    assert not ended.is_set()
    connection.close()
    assert ended.wait(60)


def test_a_model_that_was_saved_again_is_loaded_again(models, tmp_path):
    scorer = RCMDScorer.load(models / "compare")
    scorer.save(tmp_path / "model")
    offered = Models([tmp_path], [])
    first = offered.get("compare", str(tmp_path / "model"))
    assert offered.get("compare", str(tmp_path / "model")) is first
    scorer.method = "mean_pooling"
    scorer.save(tmp_path / "model")
    assert offered.get("compare", str(tmp_path / "model")).method == "mean_pooling"
