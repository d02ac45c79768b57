"""Memory, registers, calls, time and files."""

import contextlib
import pickle
import random
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from conftest import PROJECT, TIDEPOOL_REPLAY, read_png

import pacboard
from pacboard import Board, Error


def test_memory_takes_numbers_names_and_slices(clockwork: Board) -> None:
    memory = clockwork.memory
    memory["total"] = 0x34
    memory[np.uint16(0x4C01)] = np.uint8(0x12)
    assert (memory.word("total"), memory["total+1"], memory[0xCC00]) == (0x1234, 0x12, 0x34)
    memory["total":"total+3"] = np.array([1, 2, 3])
    assert memory[0x4C00:0x4C03] == b"\1\2\3"
    assert (len(memory[:]), memory[0xFFFF:0x10000], memory[5:5]) == (65536, bytes(memory)[-1:], b"")
    assert clockwork.symbols["total"] == clockwork.evaluate("total") == 0x4C00


def test_every_register_can_be_set_and_is_known_to_type_checkers(clockwork: Board) -> None:
    names = pacboard.Registers.__mro__[1].__annotations__
    assert len(names) == 46
    for name in names:
        setattr(clockwork.registers, name, 1)
        assert (
            getattr(clockwork.registers, name)
            == clockwork.evaluate(name.replace("2", "'").replace("iff'", "iff2"))
            == 1
        )
    with pytest.raises(AttributeError):
        clockwork.registers.hk = 1  # type: ignore[attr-defined]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda board: board.memory["totl"], "Did you mean `total`"),
        (lambda board: board.memory[0x10000], "not an address"),
        (lambda board: board.memory[-1:], "not an address"),
        (lambda board: board.memory[9:3], "backwards"),
        (lambda board: board.memory.__setitem__("total", 256), "does not fit"),
        (lambda board: board.memory.__setitem__(slice(0x4C00, 0x4C02), b"abc"), "2 addresses"),
        (lambda board: board.memory.__setitem__(slice(0x4C00, 0x4C02), [1, 256]), "0 to 255"),
        (lambda board: board.registers.update(a=256), "does not fit"),
        (lambda board: board.call("sum", q=1), "`q` is not a register"),
        (lambda board: board.hold("left", "jump"), "`jump` is not a button"),
        (lambda board: board.run(-1), "frames cannot be"),
        (lambda board: board.run(1 << 70), "frames cannot be"),
        (lambda board: board.rewind(4), "write 0 to 3"),
        (lambda board: board.command("brake 0"), "Did you mean `break`"),
        (lambda board: board.command("assert 0"), "assertion failed"),
        (lambda board: board.load_state(b"junk"), "not a pacboard state"),
        (lambda board: board.load_state(Board().save_state()), "other ROMs"),
        (lambda board: board.load_state("missing"), "missing"),
        (lambda board: board.save_state("clockwork.bin"), "clockwork.bin"),
        (lambda board: board.decisions, "no symbol"),
        (lambda board: board.on_decision(print), "no symbol"),
        (lambda board: Board(model="fpga"), "write board or mame"),
        (lambda board: Board(level=0), "write 1 to 256"),
        (lambda board: Board(ram="ones"), "random:1"),
    ],
)
def test_a_mistake_is_refused_and_changes_nothing(
    clockwork: Board, mistake: Callable[[Board], object], words: str
) -> None:
    before = clockwork.save_state()
    with pytest.raises(Error, match=words):
        mistake(clockwork)
    assert clockwork.save_state() == before


def test_an_unknown_option_is_named() -> None:
    with pytest.raises(TypeError, match="no option `lifes`"):
        Board(lifes=3)  # type: ignore[call-arg]


def test_switches_take_python_values() -> None:
    board = Board(dip={"dsw1": 0xC1, "rack_test": True})
    assert "dsw1=C1 rack-test" in board.save_replay()


def test_a_call_gives_the_registers_and_the_time_and_the_program_goes_on(clockwork: Board) -> None:
    before = repr(clockwork.registers)
    result = clockwork.call("sum", a=200, b=100, hl="total")
    assert (result.a, result.cf, result.hl, result.tstates) == (44, 1, 0x4C00, 14)
    assert clockwork.call("count").tstates == 48
    assert repr(clockwork.registers) == before
    clockwork.run(10)
    assert clockwork.memory.word("total") == 2 + 1 + 10


def test_a_call_that_fails_leaves_the_program_able_to_go_on(clockwork: Board) -> None:
    with pytest.raises(TimeoutError, match="spin did not return by frame 5"):
        clockwork.call("spin", frames=2)
    with pytest.raises(Error, match="halts at"):
        clockwork.call("sleep")
    total = clockwork.memory.word("total")
    clockwork.run(10)
    assert clockwork.memory.word("total") == total + 10


def test_run_until_goes_to_the_next_arrival(clockwork: Board) -> None:
    for frame in (3, 4):
        clockwork.run_until("count")
        assert (clockwork.frame, clockwork.registers.pc) == (frame, 0x20)
    clockwork.load_state(clockwork.save_state())
    clockwork.run_until(0x20)
    assert clockwork.frame == 5
    clockwork.run_until("count if [total] == 9")
    assert clockwork.frame == 10
    clockwork.run_until(lambda board: board.memory["total"] == 20)
    assert clockwork.frame == 21
    for goal in ("spin", lambda board: False):
        with pytest.raises(pacboard.Timeout):
            clockwork.run_until(goal, frames=10)
    assert clockwork.frame == 41


def test_a_point_stops_a_run_and_a_log_point_prints(
    clockwork: Board, capsys: pytest.CaptureFixture[str]
) -> None:
    clockwork.command("log count, [total]\nbreak count if [total] == 3")
    assert clockwork.run(100) == "Breakpoint 2, at $0020 (count), frame 4"
    assert capsys.readouterr().out.count("[total] = ") == 2
    clockwork.command("delete\nbreak sum")
    with pytest.raises(Error, match="sum did not return: Breakpoint 3"):
        clockwork.call("sum")
    assert clockwork.run(2) is None


def test_rewinding_gives_the_state_of_then_and_the_inputs_file_goes_on(game: Board) -> None:
    then = game.save_state()
    ahead = game.copy()
    ahead.run(100)
    game.load_state(then)
    game.run(7)
    game.memory["lives"] = 9
    game.hold("down")
    game.run(30)
    game.rewind(37)
    assert game.save_state() == then
    game.run(100)
    assert game.save_state() == ahead.save_state()
    with pytest.raises(Error, match="only to frame 600"):
        game.rewind(101)


def test_each_screen_is_new_and_is_the_debuggers_picture(game: Board) -> None:
    first = game.screen
    kept = first.copy()
    for move in ("frame 3", "line 150", "step 500", "back 9", "frame 200", "goto 0"):
        game.command(f"{move}\nscreenshot theirs.png")
        assert np.array_equal(game.screen, read_png("theirs.png")), move
        game.screen.fill(7)
    assert np.array_equal(first, kept)
    assert game.screenshot("ours.png") == game._repr_png_()
    assert np.array_equal(read_png("ours.png"), game.screen)
    assert repr(game) == "<pacboard.Board Tidepool, frame 0, pc $0000>"


def test_a_word_is_not_taken_for_true() -> None:
    with pytest.raises(TypeError, match="invincible takes True or False"):
        Board(invincible="off")  # type: ignore[arg-type]


def test_the_inputs_file_is_not_overwritten() -> None:
    Path("mine.txt").write_bytes(TIDEPOOL_REPLAY.read_bytes())
    with pytest.raises(Error, match="mine.txt"):
        Board(inputs="mine.txt").save_replay("mine.txt")
    assert Path("mine.txt").read_bytes() == TIDEPOOL_REPLAY.read_bytes()


def test_a_test_program_prints_and_gives_its_verdict() -> None:
    board = Board(PROJECT / "tests/programs/check-mirrors.bin")
    assert board.run(300) is None
    assert (board.frame, board.verdict) == (300, True)
    printed = board.console
    assert printed
    other = pickle.loads(pickle.dumps(board))
    assert (other.console, other.verdict) == (printed, True)
    board.rewind(300)
    assert (board.console, board.verdict) == ("", None)
    board.run(300)
    assert board.console == printed


def test_a_watchdog_reset_is_a_warning_at_the_callers_line() -> None:
    Path("stuck.bin").write_bytes(b"\x18\xfe")
    board = Board("stuck.bin")
    with pytest.warns(pacboard.BoardWarning, match="watchdog reset") as caught:
        board.run(600)
    assert (board.frame, len(caught), caught[0].filename) == (600, 3, __file__)


def test_a_trace_is_complete_when_the_board_is_dropped() -> None:
    board = Board()
    board.command("trace steps.txt\nstep 5")
    del board
    assert len(Path("steps.txt").read_text().splitlines()) == 5


@pytest.mark.filterwarnings("ignore::pacboard.BoardWarning")
@pytest.mark.parametrize("seed", range(8))
def test_whatever_is_done_the_replay_gives_the_same_board(game: Board, seed: int) -> None:
    rng = random.Random(seed)
    states = [game.save_state()]
    actions: list[Callable[[Board], object]] = [
        lambda board: board.hold(rng.choice(["left", "up", "coin1", "none"])),
        lambda board: board.memory.__setitem__(rng.randrange(0x10000), rng.randrange(256)),
        lambda board: board.registers.update(**{rng.choice("abcdehl"): rng.randrange(256)}),
        lambda board: board.call(
            rng.choice(["add_points", f"${rng.randrange(0x3000):X}"]), frames=2
        ),
        lambda board: board.run(rng.randrange(20)),
        lambda board: board.run_until("pick_exit", frames=9),
        lambda board: board.rewind(rng.randrange(20)),
        lambda board: board.command(rng.choice(["step 9", "back 3", "line 70", "reset"])),
        lambda board: states.append(board.save_state()),
        lambda board: board.load_state(rng.choice(states)),
    ]
    game.on("pick_exit", lambda board: rng.choice(actions[:3])(board))
    for _ in range(60):
        with contextlib.suppress(Error):
            rng.choice(actions)(game)
    game.run(3)
    game.save_replay("run.txt")
    replayed = Board(inputs="run.txt")
    replayed.run(game.frame)
    assert replayed.memory[:] == game.memory[:]
    assert repr(replayed.registers) == repr(game.registers)
