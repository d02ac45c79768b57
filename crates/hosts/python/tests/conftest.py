"""What the tests share. `PACBOARD` names the command that the package is compared with."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray
from PIL import Image

import pacboard

PROJECT = Path(__file__).parents[4]
TIDEPOOL_REPLAY = PROJECT / "tests/fixtures/tidepool.inputs"

Command = Callable[..., subprocess.CompletedProcess[str]]


def read_png(path: str) -> NDArray[np.uint8]:
    return np.asarray(Image.open(path).convert("RGB"))


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command() -> Command:
    def run(
        *arguments: object, script: str = "", status: int = 0
    ) -> subprocess.CompletedProcess[str]:
        words = [os.environ["PACBOARD"], *map(str, arguments)]
        result = subprocess.run(words, input=script, capture_output=True, text=True)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    return run


@pytest.fixture
def game() -> pacboard.Board:
    """Tidepool, in the middle of a recorded game."""
    board = pacboard.Board(inputs=TIDEPOOL_REPLAY)
    board.run(600)
    return board


@pytest.fixture
def clockwork() -> pacboard.Board:
    """A program that counts frames, a few frames in. The comments give T-states."""
    code = {
        0x00: "31C04F ED56 3E01 320050 FB",  # The stack, and interrupts on.
        0x0B: "76 CD2000 32C050 18F7",  # sleep: halt; call count; kick the watchdog; jr sleep
        0x20: "2A004C 23 22004C C9",  # count: ld hl,(total) 16; inc hl 6; ld (total),hl 16; ret 10
        0x28: "80 C9",  # sum: add a,b 4; ret 10
        0x2A: "32C050 18FB",  # spin: kick the watchdog; jr spin
        0x38: "F5 AF 320050 3C 320050 F1 FB C9",  # The interrupt is acknowledged.
    }
    program = bytearray(0x100)
    for address, text in code.items():
        program[address : address + len(bytes.fromhex(text))] = bytes.fromhex(text)
    Path("clockwork.bin").write_bytes(program)
    names = {"sleep": 0x0B, "count": 0x20, "sum": 0x28, "spin": 0x2A, "total": 0x4C00}
    Path("clockwork.sym").write_text("".join(f"{k} equ {v}\n" for k, v in names.items()))
    board = pacboard.Board("clockwork.bin", model="mame")
    board.run(3)
    return board
