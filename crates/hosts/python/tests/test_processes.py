"""Copies, pickles, threads and signals."""

import copy
import multiprocessing
import pickle
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import Command

from pacboard import Board, BoardWarning, Error


def later(board: Board) -> bytes:
    board.run(200)
    return board.save_state()


def test_every_kind_of_copy_goes_on_as_the_board_does(game: Board) -> None:
    game.memory[0x3FFF] = 1
    game.command("label $4C00 mine\nstep 50")
    copies = [game.copy(), copy.copy(game), copy.deepcopy(game), pickle.loads(pickle.dumps(game))]
    copies.append(pickle.loads(pickle.dumps(copies[0])))
    expected = later(game)
    for other in copies:
        assert other.frame == 600
        assert later(other) == expected
        assert (other.symbols["mine"], other.memory[0x3FFF]) == (0x4C00, 1)


def test_a_copy_has_the_past_and_no_hooks(game: Board) -> None:
    game.on_frame(lambda board: 1 // 0)
    other = game.copy()
    other.rewind(500)
    other.run(500)
    assert other.save_state() == game.save_state()


def test_a_pickle_has_the_program_as_it_was_loaded(clockwork: Board) -> None:
    Path("clockwork.bin").write_bytes(b"\x76")
    Path("clockwork.sym").unlink()
    other = pickle.loads(pickle.dumps(clockwork))
    assert other.call("sum", a=1, b=2).a == 3


@pytest.mark.parametrize(
    "roms", ["sets/pacman", "sets/pacman/../pacman/", "set.zip", "pacman", "."]
)
def test_a_pickle_opens_in_a_process_that_lacks_the_files(
    command: Command, monkeypatch: pytest.MonkeyPatch, roms: str
) -> None:
    command("export", "builtin:maze", "sets/pacman")
    if roms == "set.zip":
        shutil.make_archive("set", "zip", "sets/pacman")
    monkeypatch.setenv("PACBOARD_ROMPATH", "sets")
    with pytest.warns(BoardWarning, match="unknown checksums"):
        board = Board(roms, dip={"lives": 5})
    shutil.rmtree("sets")
    Path("set.zip").unlink(missing_ok=True)
    with multiprocessing.get_context("spawn" if roms == "pacman" else "fork").Pool(1) as pool:
        assert pool.apply(later, [board]) == later(board)
        with pytest.raises(Error, match="not a button"):
            pool.apply(Board.hold, [board, "jump"])


@pytest.mark.parametrize("roms", ["game", "game/", "game#out/clockwork.bin", "game.zip", "."])
def test_a_project_pickles_with_its_art(clockwork: Board, roms: str) -> None:
    Path("game/out").mkdir(parents=True)
    for name in ("clockwork.bin", "clockwork.sym"):
        shutil.move(name, "game/out")
    Path("game/art").mkdir()
    Path("game/art/palette.txt").write_text("$01: #123456\n")
    if roms == "game.zip":
        shutil.make_archive("game", "zip", "game")
    with pytest.warns(BoardWarning, match="palette.txt"):
        board = Board(roms)
    shutil.rmtree("game")
    Path("game.zip").unlink(missing_ok=True)
    other = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(board))))
    assert (other.symbols, later(other)) == (board.symbols, later(board))


@pytest.mark.parametrize("switch", ["on", "off"])
def test_a_copy_and_a_pickle_have_the_boards_own_patches(switch: str) -> None:
    board = Board()
    unpatched = board.save_state()
    board.command(f"asm 3000\nld a,$FF\nend\nasm 3002\nret\nend\npatches {switch}")
    for other in (board.copy(), pickle.loads(pickle.dumps(board))):
        other.load_state(unpatched)
        assert other.memory[0x3000] == (0x3E if switch == "on" else 0xFF)
        other.command("patches on")
        assert other.memory[0x3000:0x3003] == b"\x3e\xff\xc9"
        with pytest.raises(Error, match="room for 2"):
            other.command("asm 3000\nld hl,0\nend")


def test_the_first_format_of_pickle_opens() -> None:
    board = pickle.loads((Path(__file__).parent / "board-1.pickle").read_bytes())
    assert board.call("sum", a=1, b=2).a == 3
    board.run(10)
    assert board.memory.word("total") == 12


def test_threads_get_what_one_would(game: Board) -> None:
    boards = [game.copy() for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(later, boards)) == {later(game)}
        list(pool.map(game.run, [100] * 4))
    assert game.frame == 1200


def test_other_threads_run_during_a_run_and_can_interrupt_it(game: Board) -> None:
    def interrupt() -> None:
        while game.frame == 600:
            pass
        signal.raise_signal(signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = threading.Thread(target=interrupt)
    with pytest.raises(KeyboardInterrupt):
        thread.start()
        game.run(1 << 39)
    thread.join()
    signal.signal(signal.SIGINT, previous)
    frame = game.frame
    game.run(3)
    assert game.frame == frame + 3
