"""What is raised, and what is only warned of."""

import operator
import sys
import warnings
from types import FrameType
from typing import SupportsIndex

from ._core import Error


class Timeout(Error, TimeoutError):
    """A run has not arrived within its frames."""


class BoardWarning(RuntimeWarning):
    """Something that the command would note: a bad chip, a watchdog reset or a lint."""


def warn(text: str) -> None:
    """Warns, and names the line of the user's program that led here."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text.removeprefix("warning: "), BoardWarning, stacklevel=level)


def within(name: str, value: SupportsIndex, least: int, most: int) -> int:
    """The whole number `value`, unless it is out of range."""
    number = operator.index(value)
    if not least <= number <= most:
        raise Error(f"{name} cannot be `{number}`: write {least} to {most}")
    return number
