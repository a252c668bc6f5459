import numpy as np
import pytest

from pellucid.aoa.mira import INITIAL_LENGTH, mira_step, tune_mira
from pellucid.errors import InputError

READER_ONLY = np.array([1.0, 0.0, 0.0, 0.0])


def make_lists(seed, questions=300):
    """The reader and feature 1 are weak evidence, feature 2 is strong evidence, and feature 3 is noise."""
    random = np.random.default_rng(seed)
    correct = np.arange(5) == random.integers(5, size=(questions, 1))
    features = random.normal(size=(questions, 5, 4)) + correct[:, :, None] * [1.0, 1.0, 2.0, 0.0]
    return features, correct, np.ones_like(correct)


def tune(features, correct, valid, **changes):
    settings = {"initial": READER_ONLY, "epochs": 8, "max_step": 0.01, "seed": 0}
    return tune_mira(features, correct, valid, **settings | changes)


def accuracy(weights, features, correct, valid):
    chosen = np.where(valid, features @ weights, -np.inf).argmax(axis=1)
    return correct[np.arange(len(chosen)), chosen].mean()


def test_an_unclipped_step_separates_hope_from_fear_by_their_difference_in_gain():
    candidates, gains = np.array([[0.5, 0.0], [0.0, 1.0], [-3.0, 9.0]]), np.array([0.0, 1.0, 0.0])
    weights = mira_step(np.array([1.0, 0.0]), candidates, gains, max_step=100)
    assert (candidates[1] - candidates[0]) @ weights == pytest.approx(1)


def test_a_step_is_clipped():
    weights = mira_step(np.array([0.5, 0.0]), np.eye(2), np.array([0.0, 1.0]), max_step=0.1)
    assert weights == pytest.approx([0.4, 0.1])


@pytest.mark.parametrize("lead", [2.0, -2.0], ids=["safely first", "beyond hope"])
def test_a_correct_candidate_outside_the_margin_moves_nothing(lead):
    weights = mira_step(np.array([0.0, lead]), np.eye(2), np.array([0.0, 1.0]), max_step=0.1)
    assert weights.tolist() == [0.0, lead]


def test_the_weights_are_averaged_over_the_steps():
    # Two equal lists, already standardised: two clipped steps of 0.01 * 2, which average to 1.5 steps.
    features, correct = np.array([[[1.0], [-1.0]]] * 2), np.array([[True, False]] * 2)
    weights = tune(features, correct, np.ones_like(correct), initial=np.zeros(1), epochs=1)
    assert weights == pytest.approx([0.03 / INITIAL_LENGTH])


def test_tuned_weights_come_close_to_the_ideal_ones_on_new_questions():
    weights, held_out = tune(*make_lists(0)), make_lists(1, 3000)
    assert accuracy(weights, *held_out) > accuracy(np.array([1.0, 1.0, 2.0, 0.0]), *held_out) - 0.02
    assert accuracy(weights, *held_out) > accuracy(READER_ONLY, *held_out) + 0.3


def test_units_and_offsets_of_the_features_do_not_matter():
    features, correct, valid = make_lists(0)
    units = np.array([7.0, 0.01, 300.0, 1.0])
    offsets = np.random.default_rng(1).uniform(-500, -50, size=(len(features), 1, 4))
    weights = tune(features * units + offsets, correct, valid) * units
    assert weights / units[0] == pytest.approx(tune(features, correct, valid))


def test_padding_and_questions_without_a_correct_candidate_change_nothing():
    features, correct, valid = make_lists(0)
    padding = ((5, 0), (1, 0))
    padded = np.pad(features, (*padding, (0, 0)), constant_values=-np.inf)
    padded_correct, padded_valid = np.pad(correct, padding), np.pad(valid, padding)
    padded[:3, 1:], padded_valid[:3, 1:] = 100 * features[:3], True
    padded_correct[:, 0] = True
    assert tune(padded, padded_correct, padded_valid) == pytest.approx(tune(features, correct, valid))


def test_a_feature_that_is_equal_for_all_candidates_gets_no_weight():
    features, correct, valid = make_lists(0)
    features[:, :, 3] = np.random.default_rng(1).uniform(-500, -50, size=(len(features), 1))
    assert tune(features, correct, valid)[3] == 0


def test_the_best_epoch_is_kept():
    lists = make_lists(2, 100)
    accuracies = [accuracy(tune(*lists, epochs=epochs, max_step=1.0), *lists) for epochs in range(1, 13)]
    assert accuracies == sorted(accuracies)
    assert accuracies[-1] > accuracies[0]


def test_the_result_is_never_worse_than_the_initial_weights():
    features, correct, valid = make_lists(0)
    correct = features[:, :, 0] == features[:, :, 0].max(axis=1, keepdims=True)
    assert accuracy(tune(features, correct, valid, epochs=1, max_step=1.0), features, correct, valid) == 1


def test_with_nothing_to_learn_the_initial_weights_are_returned():
    features, correct, valid = make_lists(0)
    assert tune(features, np.zeros_like(correct), valid).tolist() == READER_ONLY.tolist()


def test_the_seed_decides_the_result():
    lists = make_lists(0)
    assert tune(*lists, seed=1).tolist() == tune(*lists, seed=1).tolist() != tune(*lists, seed=2).tolist()


def test_bad_input_is_refused():
    features, correct, valid = make_lists(0)
    with pytest.raises(InputError, match="shape"):
        tune(features, correct[:, :3], valid)
    with pytest.raises(InputError, match="boolean"):
        tune(features, correct.astype(int), valid)
    with pytest.raises(InputError, match="4 finite initial weights"):
        tune(features, correct, valid, initial=np.ones(3))
    with pytest.raises(InputError, match="one epoch"):
        tune(features, correct, valid, epochs=0)
    features[7, 2, 1] = np.nan
    with pytest.raises(InputError, match="Feature 1 of candidate 2 in question 7"):
        tune(features, correct, valid)
