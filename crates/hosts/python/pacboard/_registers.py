"""The Z80's registers, by name."""

import operator
from collections.abc import Sequence
from typing import SupportsIndex

from ._core import Core, Error, register_names

# The debugger writes af' for what is af2 here.
_NAMES = register_names()
_POSITIONS = {name.replace("'", "2"): position for position, name in enumerate(_NAMES)}
_SHOWN = ("af", "bc", "de", "hl", "ix", "iy", "sp", "pc")


class _Values:
    __slots__ = ()

    a: int
    f: int
    b: int
    c: int
    d: int
    e: int
    h: int
    l: int  # noqa: E741
    a2: int
    f2: int
    b2: int
    c2: int
    d2: int
    e2: int
    h2: int
    l2: int
    ixh: int
    ixl: int
    iyh: int
    iyl: int
    af: int
    bc: int
    de: int
    hl: int
    af2: int
    bc2: int
    de2: int
    hl2: int
    ix: int
    iy: int
    sp: int
    pc: int
    wz: int
    i: int
    r: int
    im: int
    iff1: int
    iff2: int
    sf: int
    zf: int
    yf: int
    hf: int
    xf: int
    pf: int
    nf: int
    cf: int

    def _values(self) -> Sequence[int]:
        raise NotImplementedError

    def _set(self, position: int, value: SupportsIndex) -> None:
        raise AttributeError("these are the registers of a call that is over")

    def _describe(self) -> str:
        return " ".join(f"{name}=${getattr(self, name):04X}" for name in _SHOWN)


def _property(position: int) -> property:
    return property(
        lambda self: self._values()[position], lambda self, value: self._set(position, value)
    )


for _name, _position in _POSITIONS.items():
    setattr(_Values, _name, _property(_position))


class Registers(_Values):
    """A board's registers and flags, to read and to set: `a`, `hl`, `pc`, `zf` and so on.

    The alternate set's names end in 2.
    """

    __slots__ = ("_core",)

    def __init__(self, core: Core) -> None:
        self._core = core

    def _values(self) -> Sequence[int]:
        return self._core.registers()

    def _set(self, position: int, value: SupportsIndex) -> None:
        self._core.start(f"set {_NAMES[position]} = {operator.index(value)}")

    def update(self, **values: SupportsIndex | str) -> None:
        """Sets several. Text is an expression of the debugger's, such as a symbol."""
        for name, value in values.items():
            if name not in _POSITIONS:
                raise Error(f"`{name}` is not a register")
            setattr(self, name, self._core.evaluate(value) if isinstance(value, str) else value)

    def __repr__(self) -> str:
        return f"<pacboard.Registers {self._describe()}>"


class Returned(_Values):
    """The registers as a routine left them, and in `tstates` the time that it took."""

    __slots__ = ("_kept", "tstates")

    def __init__(self, values: Sequence[int], tstates: int) -> None:
        self._kept = values
        self.tstates = tstates

    def _values(self) -> Sequence[int]:
        return self._kept

    def __repr__(self) -> str:
        return f"<pacboard.Returned after {self.tstates} T-states: {self._describe()}>"
