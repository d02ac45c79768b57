"""The inputs file."""

import re
from pathlib import Path

from .mame import OracleError

BUTTONS = [
    *"up down left right coin1 coin2 start1 start2 service test".split(),
    *"up2 down2 left2 right2 coin3 tilt".split(),
    *(f"{player}button{number}" for player in ("", "p2-") for number in range(1, 7)),
]
PORT_BITS = re.compile(r"[A-Z][A-Z0-9]*:[0-9A-Fa-f]{2}")


def read_inputs(path: Path) -> dict[int, list[str]]:
    """Map each frame at which the inputs change to the buttons held from then on."""
    changes: dict[int, list[str]] = {}
    for number, line in enumerate(path.read_text(errors="replace").splitlines(), 1):
        words = line.partition("#")[0].split()
        if not words:
            continue
        if len(words) != 2 or not words[0].isdecimal():
            expected = "'FRAME BUTTON[+BUTTON...]' or 'FRAME none'"
            raise OracleError(f"{path}:{number}: expected {expected}")
        frame, held = int(words[0]), [] if words[1] == "none" else words[1].split("+")
        if not all(name in BUTTONS or PORT_BITS.fullmatch(name) for name in held):
            raise OracleError(f"{path}:{number}: the buttons are: {' '.join(BUTTONS)}")
        if frame <= next(reversed(changes), -1):
            raise OracleError(f"{path}:{number}: frames must increase")
        changes[frame] = held
    return changes
