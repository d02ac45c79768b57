"""The measurements of .ci/bench-python, which runs this in an empty folder."""

import json
import multiprocessing
import os
import random
import resource
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import pacboard
from pacboard.gym import ACTIONS, MazeEnv, MazeVectorEnv

PACBOARD = os.environ["PACBOARD"]
ROUNDS = int(os.environ.get("ROUNDS", 7))
GAME = Path(__file__).parents[4] / "tests/fixtures/tidepool.inputs"
FRAMES = 6400  # The recorded game is played for this long.
ENVS = 32
HOOKED_SECONDS = 165
HOOKED_FRAMES = HOOKED_SECONDS * 2000 // 33

MAME = """mame pacman -rompath . -noreadconfig -nohttp -skip_gameinfo -video none -sound none
    -keyboardprovider none -mouseprovider none -joystickprovider none -uifontprovider none
    -nothrottle -nosleep -frameskip 0 -plugins -pluginspath . -seconds_to_run"""
# A tap on the opcode's fetch is quicker than a breakpoint, which needs MAME's debugger.
LUA = """
local targets = {}
emu.register_start(function()
  local cpu = manager.machine.devices[":maincpu"]
  local de = cpu.state["DE"]
  tap = cpu.spaces["program"]:install_read_tap(0x2966, 0x2966, "hook", function()
    targets[#targets + 1] = de.value
  end)
end)
emu.register_stop(function()
  tap:remove()
  local file = io.open("hits", "w")
  file:write(#targets)
  file:close()
end)
"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command(inputs: Path | None) -> float:
    words = [PACBOARD, "bench", "--json", "--frames", str(FRAMES)]
    words += ["--inputs", str(inputs)] if inputs else []
    return float(json.loads(subprocess.check_output(words))["wall_s"])


def one_board(inputs: Path | None) -> float:
    board = pacboard.Board(inputs=inputs)
    return seconds(lambda: [(board.run(4), board.screen.size) for _ in range(FRAMES // 4)])


def play(env: MazeEnv, steps: int) -> None:
    rng = random.Random(1)
    env.reset(seed=1)
    for _ in range(steps):
        if env.step(rng.randrange(len(ACTIONS)))[2]:
            env.reset()


def one_env() -> float:
    return seconds(partial(play, MazeEnv(), FRAMES // 4))


def vector_env() -> float:
    """The time for each `FRAMES`, out of four times as many."""
    envs = MazeVectorEnv(ENVS)
    envs.reset(seed=1)
    moves = np.random.default_rng(1).integers(len(ACTIONS), size=(FRAMES // ENVS, ENVS))
    return seconds(lambda: [envs.step(actions)[0].size for actions in moves]) / 4


def hooked_board() -> float:
    board = pacboard.Board()
    targets = []
    board.on(0x2966, lambda board: targets.append(board.registers.de))
    taken = seconds(lambda: board.run(HOOKED_FRAMES))
    Path("our-hits").write_text(str(len(targets)))
    return taken


def mame(emulated_seconds: int) -> float:
    env = os.environ | {"HOME": os.getcwd(), "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    words = [*MAME.split(), str(emulated_seconds)]
    return seconds(lambda: subprocess.run(words, env=env, capture_output=True, check=True))


def peak_mib(kind: str, steps: int) -> float:
    if kind == "environment":
        play(MazeEnv(), steps)
    else:
        board, rng = pacboard.Board(), random.Random(1)
        for _ in range(steps):
            if kind == "board, with the stick moving":
                board.hold(rng.choice(ACTIONS))
            board.run(4)
            assert board.screen.size
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def print_memory() -> None:
    print("| Peak memory | 10,000 steps | 100,000 steps |\n|---|---|---|")
    kinds = ("board", "board, with the stick moving", "environment")
    jobs = [(kind, steps) for kind in kinds for steps in (10_000, 100_000)]
    with multiprocessing.get_context("spawn").Pool(maxtasksperchild=1) as pool:
        peaks = pool.starmap(peak_mib, jobs, chunksize=1)
    for kind, short, long in zip(kinds, peaks[::2], peaks[1::2], strict=True):
        print(f"| One {kind} | {short:.0f} MiB | {long:.0f} MiB |")


def print_speed() -> None:
    subprocess.run([PACBOARD, "export", "builtin:maze", "pacman"], capture_output=True, check=True)
    Path("boot.lua").write_text(LUA)
    measures: dict[str, Callable[[], float]] = {
        "bench demo": partial(command, None),
        "demo": partial(one_board, None),
        "bench game": partial(command, GAME),
        "game": partial(one_board, GAME),
        "env": one_env,
        "vector": vector_env,
        "hook": hooked_board,
        "mame start": partial(mame, 1),
        "mame": partial(mame, 1 + HOOKED_SECONDS),
    }
    # They take turns, so that a slow spell of the machine cannot fall on just one of them.
    rounds = [{name: measure() for name, measure in measures.items()} for _ in range(ROUNDS)]
    best = {name: min(times[name] for times in rounds) for name in measures}
    ours, theirs = (int(Path(name).read_text()) for name in ("our-hits", "hits"))
    assert abs(ours - theirs) < ours / 20, f"our hook was hit {ours} times, and MAME's {theirs}"

    rates = {name: FRAMES / taken for name, taken in best.items()}
    rates["hook"] = HOOKED_FRAMES / best["hook"]
    rates["mame"] = HOOKED_FRAMES / (best["mame"] - best["mame start"])
    print("\n| Measure | Frames a second | Beside | Ratio |\n|---|---|---|---|")
    for title, name, other_title, other in [
        ("One board: demo", "demo", "`pacboard bench`", "bench demo"),
        ("One board: game", "game", "`pacboard bench`", "bench game"),
        ("One environment", "env", "One board: game", "game"),
        (f"A vector of {ENVS}", "vector", "One board: game", "game"),
        ("A hook at `$2966`", "hook", "MAME with Lua", "mame"),
    ]:
        rate, beside = rates[name], rates[other]
        print(f"| {title} | {rate:,.0f} | {other_title}, {beside:,.0f} | {rate / beside:.2f} |")


if __name__ == "__main__":
    # This comes first, because a new process starts with its parent's peak.
    print_memory()
    print_speed()
