"""The package beside the command."""

import json
import pickle
import runpy
import shutil
import sys
import wave
from pathlib import Path

import numpy as np
import pytest
from conftest import PROJECT, TIDEPOOL_REPLAY, Command, read_png

import pacboard


def assert_same_as_dump(board: pacboard.Board, folder: str = "out") -> None:
    number = f"{board.frame:06}"
    assert board.memory[0x4000:0x5000] == Path(f"{folder}/ram-{number}.bin").read_bytes()
    assert np.array_equal(board.screen, read_png(f"{folder}/frame-{number}.png"))
    registers = json.loads(Path(f"{folder}/regs-{number}.json").read_text())
    assert (registers.pop("frame"), registers.pop("tstates")) == (board.frame, board.tstates)
    del registers["halt"]
    assert registers == {name: getattr(board.registers, name) for name in registers}


@pytest.mark.parametrize("model", ["board", "mame"])
def test_the_replay_gives_the_commands_ram_picture_and_sound(command: Command, model: str) -> None:
    frames = [1, 100, 470, 471, 2000, 4567, 7812]
    command(
        *("--headless", "--inputs", TIDEPOOL_REPLAY, "--model", model, "--out", "out"),
        *("--frames", frames[-1], "--dump-frames", ",".join(map(str, frames))),
    )
    board = pacboard.Board(inputs=TIDEPOOL_REPLAY, model=model)
    pieces = []
    for frame in frames:
        pieces.append(board.listen(frame - board.frame))
        assert_same_as_dump(board)
    with wave.open("out/audio.wav") as file:
        assert file.getframerate() == pacboard.SOUND_HZ
        sound = np.frombuffer(file.readframes(file.getnframes()), "<i2")
    assert sound.any()
    assert np.array_equal(np.concatenate(pieces), sound)
    assert board.sound.shape == (pacboard.CHIP_HZ * 33 // 2000,)


def test_decisions_are_those_of_the_ghost_log(command: Command) -> None:
    command("--headless", "--inputs", TIDEPOOL_REPLAY, "--frames", 2000, "--ghost-log", "log")
    board = pacboard.Board(inputs=TIDEPOOL_REPLAY)
    heard: list[pacboard.Decision] = []
    board.on_decision(lambda board, decision: heard.append(decision))
    # A change in the middle of a decision must not make two of it.
    board.on("pick_exit", lambda board: board.memory.__setitem__(0x4800, 0))
    board.run(2000)
    log = [json.loads(line) for line in Path("log").read_text().splitlines()]
    assert len(log) > 256
    assert (
        json.loads(json.dumps([{key: getattr(it, key) for key in log[0]} for it in heard])) == log
    )
    assert board.decisions == heard[-256:]
    assert heard[-1].explanation == board.command(f"why {heard[-1].ghost}")


def test_states_move_both_ways(command: Command, game: pacboard.Board) -> None:
    command("--headless", "--inputs", TIDEPOOL_REPLAY, "--frames", 600, "--save-state", "theirs")
    assert game.save_state("ours") == Path("ours").read_bytes() == Path("theirs").read_bytes()
    command("--headless", "--load-state", "ours", "--frames", 900, "--out", "out")
    boards = [pacboard.Board(load_state="theirs"), pacboard.Board(), pacboard.Board()]
    boards[1].load_state(Path("theirs"))
    boards[2].load_state(Path("theirs").read_bytes())
    for board in boards:
        board.run(300)
        assert_same_as_dump(board)


def test_a_run_made_in_python_replays_in_the_command(command: Command) -> None:
    board = pacboard.Board(dip={"lives": 5}, level=3, ram="random:7", infinite_lives=True)
    for button in ("none", "coin1", "start1", "left"):
        board.hold(button)
        board.run(60)
    board.on("pick_exit for pinky", lambda board: board.registers.update(de=0x2222))
    board.on("pick_exit for blinky", lambda board: board.call("add_points", de=0x10))
    board.on_write("dots_eaten", lambda board, access: board.hold("up"))
    board.run(500)
    board.memory["lives"] = 9
    board.memory[0x3FF0:0x3FF2] = b"ok"
    board.run(50)
    board.rewind(20)
    board.hold("right")
    board.command("step 100\nset [$4400] = 5")
    board.run(200)
    assert board.memory.word("score_p1") > 0x200
    board.save_replay("run.txt")

    command("--headless", "--inputs", "run.txt", "--frames", board.frame, "--out", "out")
    assert_same_as_dump(board)
    script = f"frame {board.frame}\nassert [lives] == 9 && [$3FF1] == $6B"
    command("debug", "--headless", "--inputs", "run.txt", script=script)


def test_a_set_is_found_by_name(command: Command, monkeypatch: pytest.MonkeyPatch) -> None:
    command("export", "builtin:maze", "sets/pacman")
    monkeypatch.setenv("PACBOARD_ROMPATH", str(Path("sets").absolute()))
    command("pacman", "--headless", "--frames", 200, "--out", "out")
    with pytest.warns(pacboard.BoardWarning, match="unknown checksums"):
        board = pacboard.Board("pacman")
    board.run(200)
    assert_same_as_dump(board)


@pytest.mark.parametrize(
    ("roms", "options", "flags"),
    [
        ("missing.zip", {}, []),
        ("builtin:pong", {}, []),
        ("builtin:maze", {"dip": {"lives": 9}}, ["--dip", "lives=9"]),
        ("builtin:testcard", {"level": 2}, ["--level", "2"]),
        ("builtin:maze", {"load_state": __file__}, ["--load-state", __file__]),
    ],
)
def test_errors_have_the_commands_words(
    command: Command, roms: str, options: dict[str, object], flags: list[str]
) -> None:
    with pytest.raises(pacboard.Error) as raised:
        pacboard.Board(roms, **options)  # type: ignore[arg-type]
    said = command(roms, "--headless", "--frames", 1, *flags, status=2).stderr
    assert len(str(raised.value)) > 20 and str(raised.value) in said


def run_example(monkeypatch: pytest.MonkeyPatch, name: str, output: str) -> dict[str, object]:
    monkeypatch.setattr(sys, "argv", [name, output])
    return runpy.run_path(str(PROJECT / "docs/python" / name), run_name="__main__")


def test_the_manuals_bot_clears_level_1(command: Command, monkeypatch: pytest.MonkeyPatch) -> None:
    board = run_example(monkeypatch, "bot.py", "bot.txt")["board"]
    assert isinstance(board, pacboard.Board)
    assert "#! at" not in Path("bot.txt").read_text()
    script = f"frame {board.frame + 400}\nassert [level_index] == 1 && [lives] >= 3"
    command("debug", "--headless", "--inputs", "bot.txt", script=script)


def test_the_manuals_plot_shows_each_ghost(monkeypatch: pytest.MonkeyPatch) -> None:
    aims = run_example(monkeypatch, "targets.py", "targets.png")["aims"]
    assert isinstance(aims, dict)
    # The scatter targets $221D, $391D, $2040 and $3B40.
    corners = {"blinky": (25, -1), "pinky": (2, -1), "inky": (27, 34), "clyde": (0, 34)}
    for ghost, corner in corners.items():
        assert corner in aims[ghost] and len(aims[ghost]) > 20
    assert read_png("targets.png").shape == (440, 1200, 3)


def test_the_manuals_own_code_runs() -> None:
    page = (PROJECT / "docs/python.md").read_text()
    blocks = [block.split("```")[0] for block in page.split("```python\n")[1:]]
    names: dict[str, object] = {}
    for block in blocks:
        exec(block, names)
    assert len(blocks) >= 3


def test_a_slice_does_not_write_over_a_patch_that_is_off() -> None:
    board = pacboard.Board()
    board.memory[0x3000:0x3002] = b"\x01\x02"
    board.command("patches off")
    with pytest.raises(pacboard.Error, match="patches on"):
        board.memory[0x2FFF:0x3001] = b"\x03\x04"
    board.command("patches on")
    assert board.memory[0x2FFF:0x3002] == b"\xff\x01\x02"


def test_a_patched_board_is_the_commands_and_pickles_with_its_patch(command: Command) -> None:
    command("debug", "--headless", script="set [3ff0] = $5A\nexport hack")
    command("diff", "builtin:maze", "hack", "--out", "patch")
    with pytest.warns(pacboard.BoardWarning, match="patched"):
        board = pacboard.Board(patch="patch")
    pickled = pickle.dumps(board)
    shutil.rmtree("patch")
    assert board.memory[0x3FF0] == pickle.loads(pickled).memory[0x3FF0] == 0x5A
