"""A Gymnasium environment. Importing this module registers `pacboard/Maze-v0`.

It plays Tidepool, or with `roms=` any program that `pacboard solve` can. An episode is one game,
from its first frame of play until it is over.
"""

import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias, Unpack

import numpy as np
from numpy.typing import NDArray

try:
    import gymnasium
except ModuleNotFoundError as error:
    error.add_note("Install it with: pip install gymnasium")
    raise
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ._board import Board
from ._core import Crew, Episode, Error
from ._errors import within
from ._options import Options, Path

__all__ = ["ACTIONS", "ID", "MazeEnv", "MazeVectorEnv"]

ID = "pacboard/Maze-v0"
ACTIONS = ("none", "up", "right", "left", "down")
_FACTS = ("score", "lives", "level", "frame")
_FRAME_HZ = 2000 / 33
_MOST = 1 << 40

Array: TypeAlias = NDArray[Any]
Info: TypeAlias = dict[str, Any]


class MazeEnv(gymnasium.Env[NDArray[np.uint8], SupportsIndex]):
    """One game. An action is a place in `ACTIONS`, and the reward is the rise in the score.

    `obs_type` is "rgb", "grayscale" or "ram". A step lasts `frameskip` frames. In each of them the
    stick stays as it was with `repeat_action_probability`, which is the game's only randomness.
    The other options are those of a `Board`.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": _FRAME_HZ / 4}

    def __init__(
        self,
        roms: Path | None = None,
        *,
        obs_type: str = "rgb",
        frameskip: int = 4,
        repeat_action_probability: float = 0.25,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        if not 0 <= repeat_action_probability <= 1:
            raise Error("repeat_action_probability runs from 0 to 1")
        if render_mode not in (None, "rgb_array"):
            raise Error(f"render_mode cannot be `{render_mode}`: write rgb_array")
        self._rules = (obs_type, within("frameskip", frameskip, 1, 3600), repeat_action_probability)
        self._origin = Board(roms, **options)
        self._episode = Episode(self._origin._core, *self._rules)
        self.render_mode = render_mode
        self.metadata = self.metadata | {"render_fps": _FRAME_HZ / frameskip}
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        self.observation_space = gymnasium.spaces.Box(0, 255, self._episode.shape(), np.uint8)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[NDArray[np.uint8], Info]:
        """Starts a game."""
        self._restart(seed)
        return self._episode.observe(), self._info()

    def step(self, action: SupportsIndex) -> tuple[NDArray[np.uint8], float, bool, bool, Info]:
        """Plays a step. The info has the score, lives, level and frame."""
        reward, is_over = self._episode.step(operator.index(action))
        return self._episode.observe(), float(reward), is_over, False, self._info()

    def render(self) -> Any:  # noqa: ANN401
        """The screen as an RGB array, if `render_mode` asks for it."""
        return self._episode.render() if self.render_mode else None

    def board(self) -> Board:
        """A copy of the game as it stands, to look into, debug or save as a replay."""
        return self._origin._sibling(self._episode.board(self._origin._core))

    def _restart(self, seed: int | None) -> None:
        super().reset(seed=seed)
        self._episode.reset(int(self.np_random.integers(1 << 63)))

    def _info(self) -> Info:
        return dict(zip(_FACTS, self._episode.facts(), strict=True))

    def _sibling(self) -> "MazeEnv":
        """Another like this one, which has not been reset yet. It is quicker than loading again."""
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__, _episode=self._episode.sibling())
        return other

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_episode": (self.board(), self._episode.seed())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        board, seed = state["_episode"]
        self._episode = Episode(self._origin._core, *self._rules)
        self._episode.resume(board._core, seed)


class MazeVectorEnv(VectorEnv[Array, Array, Array]):
    """Many games in one process, which are stepped on `threads` cores, or else on all.

    It gives what Gymnasium's `SyncVectorEnv` would. The other options are those of `MazeEnv`.
    """

    def __init__(
        self,
        num_envs: int = 1,
        *,
        threads: int | None = None,
        max_episode_steps: int | None = None,
        **options: Any,  # noqa: ANN401
    ) -> None:
        self.num_envs = within("num_envs", num_envs, 1, 1 << 16)
        first = MazeEnv(**options)
        self.envs = [first] + [first._sibling() for _ in range(num_envs - 1)]
        self.metadata = first.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.render_mode = first.render_mode
        self.single_action_space = first.action_space
        self.single_observation_space = first.observation_space
        self.action_space = batch_space(first.action_space, num_envs)
        self.observation_space = batch_space(first.observation_space, num_envs)

        self._shape = (num_envs, *first._episode.shape())
        self._threads = min(
            num_envs, _MOST if threads is None else within("threads", threads, 1, _MOST)
        )
        self._crew = Crew(self._threads)
        # As in `gymnasium.make`, -1 means no limit.
        self._step_limit = _MOST
        if max_episode_steps is not None and max_episode_steps != -1:
            self._step_limit = within("max_episode_steps", max_episode_steps, 1, _MOST)
        self._steps = np.zeros(num_envs, np.int64)
        self._has_ended = np.zeros(num_envs, np.bool_)
        self._was_reset = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Array, Info]:
        """Starts every game, or those of `options["reset_mask"]`."""
        seeds: Sequence[int | None]
        if seed is None:
            seeds = [None] * self.num_envs
        elif isinstance(seed, int):
            seeds = range(seed, seed + self.num_envs)
        else:
            seeds = seed
        chosen = np.array((options or {}).get("reset_mask", [True] * self.num_envs), np.bool_)
        if len(seeds) != self.num_envs or chosen.shape != (self.num_envs,):
            raise Error(f"a list of seeds or a reset_mask must have {self.num_envs} items")
        for env, own_seed, is_chosen in zip(self.envs, seeds, chosen, strict=True):
            if is_chosen:
                env._restart(own_seed)
        self._steps[chosen] = 0
        self._has_ended[chosen] = False
        self._was_reset = True
        observations, outcomes = self._play([None] * self.num_envs)
        return observations, _infos(outcomes * chosen, chosen)

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        """Plays a step of each game. One that ended in the last step only starts again."""
        if not self._was_reset:
            raise gymnasium.error.ResetNeeded("call reset before step")
        moves = np.asarray(actions).tolist()
        if np.shape(actions) != (self.num_envs,) or not set(moves) <= set(range(len(ACTIONS))):
            raise Error(f"a step takes {self.num_envs} actions, each from 0 to 4")
        for index in self._has_ended.nonzero()[0]:
            self.envs[index]._restart(None)
            self._steps[index] = -1
            moves[index] = None
        observations, outcomes = self._play(moves)
        self._steps += 1
        terminations, truncations = outcomes[1] != 0, self._steps >= self._step_limit
        self._has_ended = terminations | truncations
        infos = _infos(outcomes, np.ones(self.num_envs, np.bool_))
        return observations, outcomes[0].astype(np.float64), terminations, truncations, infos

    def render(self) -> tuple[Any, ...]:
        """Each game's screen, if `render_mode` asks for it."""
        return tuple(env.render() for env in self.envs)

    def _play(self, moves: Sequence[int | None]) -> tuple[Array, Array]:
        """Returns the observations, and rows of the rewards, the endings and each of `_FACTS`."""
        observations = np.empty(self._shape, np.uint8)
        episodes = [env._episode for env in self.envs]
        return observations, self._crew.step(episodes, moves, observations).T.copy()

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_crew": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _crew=Crew(state["_threads"]))


def _infos(outcomes: Array, mask: Array) -> Info:
    infos = {}
    for name, values in zip(_FACTS, outcomes[2:], strict=True):
        infos[name], infos[f"_{name}"] = values, mask.copy()
    return infos


gymnasium.register(
    ID, entry_point="pacboard.gym:MazeEnv", vector_entry_point="pacboard.gym:MazeVectorEnv"
)
