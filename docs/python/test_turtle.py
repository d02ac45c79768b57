"""Tests of the assembly starter's routines. Run them with pytest. They need pasmo."""

import subprocess
from pathlib import Path

import pytest

import pacboard

STARTER = Path(__file__).parent.parent / "starters" / "asm"
HELD_RIGHT = 0xFB


@pytest.fixture(scope="session")
def started(tmp_path_factory: pytest.TempPathFactory) -> pacboard.Board:
    program = tmp_path_factory.mktemp("build") / "main.bin"
    symbols = program.with_suffix(".sym")
    subprocess.run(["pasmo", "main.asm", program, symbols], cwd=STARTER, check=True)
    board = pacboard.Board(program)
    board.run_until("each_frame")
    return board


@pytest.fixture
def board(started: pacboard.Board) -> pacboard.Board:
    return started.copy()


@pytest.mark.parametrize(("before", "after"), [(0, 1), (207, 208), (208, 208)])
def test_the_turtle_swims_as_far_as_the_edge(
    board: pacboard.Board, before: int, after: int
) -> None:
    board.memory["turtle_x"] = before
    board.call("steer", a=HELD_RIGHT)
    assert board.memory["turtle_x"] == after


def test_the_score_is_decimal(board: pacboard.Board) -> None:
    board.memory["score"] = 0x09
    board.call("catch_fruit")
    assert board.memory["score"] == 0x10


def test_nibbles_are_swapped_quickly(board: pacboard.Board) -> None:
    for byte in range(256):
        result = board.call("swap_nibbles", a=byte)
        assert result.a == byte % 16 * 16 + byte // 16
        assert 26 <= result.tstates <= 28  # RET may wait for each byte of the stack.


def test_a_catch_is_heard(board: pacboard.Board) -> None:
    assert not board.listen(5).any()
    board.call("catch_fruit")
    assert board.listen(5).any()
