import logging
import random

import pytest
import torch

from pellucid.errors import InputError
from pellucid.models.batching import map_by_length, shuffled_batches
from pellucid.resuming import resumable
from pellucid.training.loop import DevMetric, fit, learning_rate_factor
from pellucid.training.settings import TrainingSettings

SETTINGS = TrainingSettings(epochs=4, batch_size=2, learning_rate=0.1, evaluations=4)


def train(dev_scores=(1, 2, 3, 4), higher_is_better=True, seed=0, scale=1.0, examples=(1.0, 2.0, 3.0, 4.0, 5.0)):
    """Returns the model, the history, and the weight at each dev scoring."""
    model = torch.nn.Sequential(torch.nn.Dropout(0.3), torch.nn.Linear(1, 1))
    model.load_state_dict({"1.weight": torch.zeros(1, 1), "1.bias": torch.zeros(1)})
    model[1].bias.requires_grad_(False)
    seen = []

    def loss(batch):
        assert model.training
        inputs = torch.tensor(batch)[:, None]
        return scale * (model(inputs) - 2 * inputs).square().mean()

    def measure():
        assert not model.training
        seen.append(model[1].weight.item())
        return dev_scores[len(seen) - 1]

    dev = DevMetric("score", measure, higher_is_better)
    return model, fit(model, examples, length=int, loss=loss, dev=dev, settings=SETTINGS, seed=seed), seen


@pytest.mark.parametrize(("higher_is_better", "best"), [(True, 1), (False, 2)])
def test_the_weights_that_were_best_on_dev_are_kept(higher_is_better, best):
    model, history, seen = train((5, 9, 1, 6), higher_is_better)
    assert model[1].weight.item() == seen[best] != seen[-1]
    assert history.best_step == 3 * (best + 1)
    assert [point.step for point in history.measurements if point.metric == "dev_score"] == [3, 6, 9, 12]
    assert model[1].bias.item() == 0


@pytest.mark.parametrize(
    ("asked", "able", "expected"),
    [(True, True, torch.bfloat16), (True, False, torch.float32), (False, True, torch.float32)],
)
def test_mixed_precision_touches_only_the_steps_on_a_device_that_has_it(monkeypatch, asked, able, expected):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": able})
    monkeypatch.setattr(torch.ops.mkldnn, "_is_mkldnn_bf16_supported", lambda: able)
    model, types = torch.nn.Linear(1, 1), []
    model.register_forward_hook(lambda _, __, output: types.append(output.dtype))
    fit(
        model,
        [1],
        length=int,
        loss=lambda _: model(torch.ones(1)).sum(),
        dev=DevMetric("score", lambda: model(torch.ones(1)).item()),
        settings=TrainingSettings(epochs=1, batch_size=1, learning_rate=0.1, mixed_precision=asked),
        seed=0,
    )
    assert [*types, model.weight.dtype] == [expected, torch.float32, torch.float32]


def test_the_seed_decides_the_run():
    assert train(seed=1)[1:] == train(seed=1)[1:] != train(seed=2)[1:]


@pytest.mark.parametrize(("steps", "scores_left"), [(2, (5, 9, 1, 6)), (7, (1, 6)), (12, ())])
def test_a_resumed_run_ends_as_if_it_had_never_stopped(stop_after, tmp_path, steps, scores_left):
    whole, history, seen = train((5, 9, 1, 6))
    with pytest.raises(KeyboardInterrupt), stop_after(steps), resumable(tmp_path, lambda: "run"):
        train((5, 9, 1, 6))
    with resumable(tmp_path, lambda: "run"):
        resumed, resumed_history, seen_since = train(scores_left)
    assert (resumed[1].weight.item(), resumed_history) == (whole[1].weight.item(), history)
    assert seen_since == seen[4 - len(scores_left) :]
    assert not resumed.training


def test_a_damaged_checkpoint_is_named_and_training_starts_again(stop_after, tmp_path, caplog):
    with pytest.raises(KeyboardInterrupt), stop_after(7), resumable(tmp_path, lambda: "run"):
        train()
    (checkpoint,) = tmp_path.rglob("*.safetensors")
    checkpoint.write_bytes(checkpoint.read_bytes()[:-9])
    with resumable(tmp_path, lambda: "run"):
        assert train()[1:] == train()[1:]
    assert f"{checkpoint} is damaged" in caplog.text


@pytest.mark.parametrize("seconds", ["soon", "-1", "nan"])
def test_a_bad_checkpoint_interval_is_named(monkeypatch, seconds):
    monkeypatch.setenv("PELLUCID_CHECKPOINT_SECONDS", seconds)
    with pytest.raises(InputError, match="PELLUCID_CHECKPOINT_SECONDS is"):
        train()


def test_a_part_can_have_a_learning_rate_of_its_own():
    model = torch.nn.ModuleList([torch.nn.Linear(1, 1, bias=False), torch.nn.Linear(1, 1, bias=False)])
    before = torch.cat([part.weight.detach().clone() for part in model])
    fit(
        model,
        [1],
        length=int,
        loss=lambda _: sum(part.weight.sum() for part in model),
        dev=DevMetric("score", lambda: 0),
        settings=TrainingSettings(epochs=1, batch_size=1, learning_rate=0.1),
        seed=0,
        rate_factors={model[1]: 3},
    )
    assert (before - torch.cat([part.weight for part in model])).flatten().tolist() == pytest.approx([0.1, 0.3])


def test_divergence_and_an_empty_set_are_named():
    with pytest.raises(InputError, match=r"loss became nan at step 1.*learning_rate"):
        train(scale=float("nan"))
    with pytest.raises(InputError, match="no training examples"):
        train(examples=[])


def test_progress_is_logged_where_there_is_no_terminal(caplog, monkeypatch):
    monkeypatch.setattr("pellucid.display.progress.SECONDS_BETWEEN_LINES", 0)
    monkeypatch.setenv("PELLUCID_PROGRESS", "lines")
    with caplog.at_level(logging.INFO):
        train()
    assert any("50%" in line and "6/12" in line and "left, loss" in line for line in caplog.messages)


def test_the_learning_rate_rises_and_then_follows_its_schedule():
    for schedule, tail in [("linear", [1, 0.75, 0.5, 0.25]), ("constant", [1, 1, 1, 1])]:
        settings = SETTINGS.model_copy(update={"warmup": 0.2, "schedule": schedule})
        assert [learning_rate_factor(step, 5, settings) for step in range(5)] == [0.5, *tail]


def test_an_epoch_has_every_example_once_in_batches_of_similar_length():
    generator = random.Random(0)
    lengths = [generator.randint(1, 100) for _ in range(1003)]
    batches = shuffled_batches(lengths, 8, generator)
    assert sorted(index for batch in batches for index in batch) == list(range(1003))
    assert sum(len(batch) * max(lengths[index] for index in batch) for batch in batches) < 1.05 * sum(lengths)
    assert batches != shuffled_batches(lengths, 8, generator)


def test_inference_batches_keep_to_their_budget_and_the_input_order():
    batches = []

    def shout(batch):
        batches.append(batch)
        return [text.upper() for text in batch]

    assert map_by_length(shout, ["b", "too long", "cc", "a", "dd"], len, "test", 4) == [
        "B",
        "TOO LONG",
        "CC",
        "A",
        "DD",
    ]
    assert batches == [["too long"], ["cc", "dd"], ["b", "a"]]
