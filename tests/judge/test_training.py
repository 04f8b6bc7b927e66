import runpy
from pathlib import Path

import numpy as np
import pytest

from splendor_pbem.judge import engine
from splendor_pbem.judge.features import FEATURES
from splendor_pbem.judge.network import BLOCK, WIDTH, Network, evaluate
from tests.support.positions import a_random_game

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(Path(__file__).parents[2] / "scripts/train-judge"))


def test_the_gradient_is_the_slope_of_the_loss(script):
    net, chances = Network.of(script["untrained"](1)["weights"]), np.empty(4, np.float32)
    state, target = engine.state_of(a_random_game(3, 1)[1][40]), np.array([[0, 1, 0, 0]], np.float32)
    gradient, work = np.zeros_like(net.weights), np.zeros((6, WIDTH), np.float32)
    script["add_gradient"](net, state[None], target, np.zeros(1, np.int64), gradient, work)

    def loss(at, step):
        net.weights[at] += step
        evaluate(net, state, chances)
        net.weights[at] -= step
        return -np.log(chances[1])

    for row in (*net.facts[1, :3], *range(FEATURES + 2 * BLOCK - 6, FEATURES + 2 * BLOCK)):
        at = row, np.abs(gradient[row]).argmax()
        assert (loss(at, 0.001) - loss(at, -0.001)) / 0.002 == pytest.approx(gradient[at], abs=0.003)


def test_a_run_that_is_resumed_gives_the_same_weights(script, tmp_path):
    script["GAMES_IN_A_ROUND"].update({2: 3, 3: 1, 4: 1})
    run = script["untrained"](1)
    script["train_a_round"](run, 0.001, 0.7)
    np.savez(tmp_path / "run.npz", **run)
    resumed, before = dict(np.load(tmp_path / "run.npz")), run["weights"].copy()

    for each in (run, resumed):
        script["train_a_round"](each, 0.001, 0.7)

    assert np.array_equal(run["weights"], resumed["weights"])
    assert not np.array_equal(run["weights"], before)
