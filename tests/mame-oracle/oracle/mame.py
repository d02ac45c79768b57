"""Starting MAME, and giving it a set's chips."""

import hashlib
import os
import shutil
import subprocess
import time
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

CLOCK_HZ = 3_072_000
FRAME_TSTATES = 50_688
HEADLESS = """-noreadconfig -noplugins -nohttp -skip_gameinfo -video none -sound none
    -keyboardprovider none -mouseprovider none -joystickprovider none -uifontprovider none
    -nothrottle -nosleep -frameskip 0 -rompath roms""".split()


class OracleError(Exception):
    """A failure reported to the user without a traceback."""


class Cost(NamedTuple):
    """What one run of MAME took."""

    wall_s: float
    cpu_s: float
    rss_mib: float


def run_mame(work: Path, machine: str, options: list[str]) -> Cost:
    """Run MAME with `work` as its home, so that it reads and leaves no settings elsewhere."""
    mame = shutil.which("mame") or shutil.which("mame", path="/usr/games")
    if mame is None:
        raise OracleError("mame is neither on PATH nor in /usr/games")
    env = {**os.environ, "HOME": str(work), "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    with open(work / "log", "wb") as log:
        start = time.perf_counter()
        child = subprocess.Popen(
            [os.path.abspath(mame), machine, *HEADLESS, *options],
            cwd=work,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        _, status, usage = os.wait4(child.pid, 0)
        wall_s = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise OracleError(f"mame exited with status {child.returncode}:\n{complaints(work)}")
    return Cost(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def complaints(work: Path) -> str:
    """MAME's output, less the warnings that every home-made ROM set draws."""
    routine = ("WRONG CHECKSUMS", "CRC(", "might not run correctly", "ALSA lib")
    lines = (work / "log").read_text(errors="replace").splitlines()
    return "\n".join(line for line in lines if not any(text in line for text in routine))


def chip_sizes(work: Path, machine: str) -> dict[str, int]:
    """The name and size of each file that MAME loads for a set."""
    run_mame(work, machine, ["-listxml", "-nodtd"])
    roms = ElementTree.parse(work / "log").iterfind("machine/rom")
    return {
        rom.attrib["name"]: int(rom.attrib["size"]) for rom in roms if rom.get("status") != "nodump"
    }


def write_stand_ins(work: Path, machine: str, seed: int, given: Path | None, folder: Path) -> None:
    """Write a whole set to `folder`: the chips in `given`, and random bytes for the others."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, size in chip_sizes(work, machine).items():
        if given and (given / name).exists():
            data = (given / name).read_bytes()
        else:
            data = hashlib.shake_128(f"{seed}/{name}".encode()).digest(size)
        (folder / name).write_bytes(data)


def place_chips(work: Path, machine: str, folder: Path) -> None:
    """Put the set in `folder` where MAME will look for it."""
    (work / "roms").mkdir()
    (work / "roms" / machine).symlink_to(folder.resolve())
