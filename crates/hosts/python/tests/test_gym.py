"""The Gymnasium environment."""

import copy
import pickle
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
from conftest import Command, read_png
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import VectorEnv

import pacboard
from pacboard.gym import ID, MazeEnv, MazeVectorEnv


@pytest.mark.parametrize("obs_type", ["rgb", "grayscale", "ram"])
def test_gymnasium_accepts_it(obs_type: str) -> None:
    check_env(gymnasium.make(ID, obs_type=obs_type).unwrapped)


def test_an_episode_is_a_game_that_the_command_can_replay(command: Command) -> None:
    env = MazeEnv()
    observation, info = env.reset(seed=1)
    assert (info["score"], info["lives"], info["level"]) == (0, 3, 1)
    total, is_over, frame = 0.0, False, info["frame"]
    for action in np.random.default_rng(1).integers(5, size=5000):
        observation, reward, is_over, _, info = env.step(action)
        total += reward
        if is_over:
            break
        assert info["frame"] == (frame := frame + 4)
    assert is_over and info["lives"] == 0

    env.board().save_replay("game.txt")
    command("--headless", "--inputs", "game.txt", "--frames", info["frame"], "--out", "out")
    picture = read_png(f"out/frame-{info['frame']:06}.png")
    assert np.array_equal(observation, picture)
    score = Path(f"out/ram-{info['frame']:06}.bin").read_bytes()[0xE80:0xE83]
    assert total == int(score[::-1].hex()) > 0


@pytest.mark.parametrize(("action", "button"), list(enumerate(pacboard.gym.ACTIONS)))
def test_an_action_holds_its_button_and_each_view_shows_the_board(action: int, button: str) -> None:
    envs = [
        MazeEnv(obs_type=it, repeat_action_probability=0, frameskip=20)
        for it in ("rgb", "grayscale", "ram")
    ]
    for env in envs:
        env.reset()
    board = envs[0].board()
    board.hold(button)
    board.run(20)
    rgb, grey, ram = (env.step(action)[0] for env in envs)
    assert envs[0].board().save_state() == board.save_state()
    assert np.array_equal(rgb, board.screen)
    assert np.abs(grey - rgb @ [0.299, 0.587, 0.114]).max() <= 0.501
    assert ram.tobytes() == board.memory[0x4000:0x5000]


def test_the_stick_sticks_as_often_as_it_is_asked_to() -> None:
    env = MazeEnv(frameskip=1, repeat_action_probability=0.25, no_ghosts=True, obs_type="ram")
    env.reset(seed=3)
    for step in range(4000):
        env.step(2 + step % 2)
    # It moves when it is free and is not there already, which is 0.75 / 1.25 of the time.
    moves = sum(line.endswith(("left", "right")) for line in env.board().save_replay().splitlines())
    assert moves == pytest.approx(2400, abs=120)


def assert_same_steps(
    ours: VectorEnv[Any, Any, Any], theirs: VectorEnv[Any, Any, Any], steps: int
) -> tuple[int, int]:
    """Returns how many episodes were terminated, and how many were truncated."""
    assert data_equivalence(ours.reset(seed=5), theirs.reset(seed=5), exact=True)
    terminations = truncations = 0
    for step, actions in enumerate(
        np.random.default_rng(2).integers(5, size=(steps, ours.num_envs))
    ):
        result = ours.step(actions)
        assert data_equivalence(result, theirs.step(actions), exact=True), step
        terminations, truncations = terminations + result[2].sum(), truncations + result[3].sum()
        if step == 10:
            resets = [it.reset(options={"reset_mask": np.arange(3) == 1}) for it in (ours, theirs)]
            assert data_equivalence(resets[0], resets[1], exact=True)
    ours.close()
    theirs.close()
    return terminations, truncations


@pytest.mark.parametrize("obs_type", ["rgb", "grayscale", "ram"])
def test_the_vector_environment_is_gymnasiums_own_step_for_step(obs_type: str) -> None:
    options: dict[str, Any] = {
        "obs_type": obs_type,
        "dip": {"lives": 1},
        "frameskip": 8,
        "max_episode_steps": 130,
    }
    ours = gymnasium.make_vec(ID, 3, **options)
    assert isinstance(ours, MazeVectorEnv)
    terminations, truncations = assert_same_steps(
        ours, gymnasium.make_vec(ID, 3, "sync", **options), 600
    )
    assert terminations and truncations


@pytest.mark.parametrize("context", ["fork", "spawn"])
def test_it_runs_under_async_vector_env(context: str) -> None:
    theirs = gymnasium.make_vec(ID, 3, "async", vector_kwargs={"context": context})
    assert_same_steps(gymnasium.make_vec(ID, 3), theirs, 30)


def test_environments_pickle_in_the_middle_of_a_game() -> None:
    envs: list[Any] = [gymnasium.make(ID, level=2), gymnasium.make_vec(ID, 2, max_episode_steps=60)]
    for env in envs:
        env.reset(seed=4)
        env.action_space.seed(4)
        for _ in range(40):
            env.step(env.action_space.sample())
        others = [pickle.loads(pickle.dumps(env)), copy.deepcopy(env)]
        for _ in range(60):
            action = env.action_space.sample()
            expected = env.step(action)
            assert all(data_equivalence(it.step(action), expected, exact=True) for it in others)


def test_mistakes_are_refused() -> None:
    with pytest.raises(pacboard.Error, match="lacks the symbols"):
        MazeEnv("builtin:testcard")
    with pytest.raises(pacboard.Error, match="write rgb or grayscale or ram"):
        MazeEnv(obs_type="sepia")
    with pytest.raises(pacboard.Error, match="5 is not an action"):
        MazeEnv().step(5)
    envs = MazeVectorEnv(2)
    envs.reset()
    for actions in ([0], [0, -1], [0, 0.5]):
        with pytest.raises(pacboard.Error, match="takes 2 actions"):
            envs.step(np.array(actions))
