"""Hooks, and what they are told."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from ._core import column_and_row


class Hook:
    """A function that a board calls. In a `with` block, it is removed at the end."""

    def __init__(self, subject: str, remove: Callable[[], None]) -> None:
        self._subject = subject
        self._remove = remove

    def remove(self) -> None:
        """The function is not called again."""
        self._remove()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()

    def __repr__(self) -> str:
        return f"<pacboard.Hook on {self._subject}>"


class Access(NamedTuple):
    """A byte that was read or written, and in `pc` the instruction that did it."""

    address: int
    value: int
    pc: int


class Tile(NamedTuple):
    """A tile as the program holds it: `x` grows leftwards and `y` downwards."""

    x: int
    y: int

    @property
    def column(self) -> int:
        """Counted from the left of the screen. A target can be outside it."""
        return column_and_row(self.x, self.y)[0]

    @property
    def row(self) -> int:
        """Counted from the top of the screen."""
        return column_and_row(self.x, self.y)[1]


@dataclass(frozen=True)
class Decision:
    """A ghost's choice of exit, with the fields of the command's ghost log.

    `exits` has the squared distance to the target by each open way. A frightened ghost has no
    `target`. `explanation` is what the debugger's `why` says.
    """

    frame: int
    tstates: int
    ghost: str
    mode: str
    tile: Tile
    heading: str
    target: Tile | None
    player: Tile
    player_heading: str
    blinky: Tile
    exits: dict[str, int] = field(hash=False)
    choice: str
    explanation: str = field(repr=False)


def read_decision(log_line: str, tstates: int, explanation: str) -> Decision:
    fields = json.loads(log_line)
    tiles = {name: Tile(*value) for name, value in fields.items() if isinstance(value, list)}
    return Decision(**(fields | tiles), tstates=tstates, explanation=explanation)
