"""The CPU's address space."""

import operator
from collections.abc import Iterable, Iterator
from typing import SupportsIndex, TypeAlias, overload

from ._core import Core, Error

Address: TypeAlias = SupportsIndex | str
SIZE = 0x10000


def as_text(address: Address) -> str:
    """An address as the debugger reads it."""
    return address if isinstance(address, str) else f"${_checked(address, SIZE - 1):04X}"


def _checked(address: SupportsIndex, most: int) -> int:
    number = operator.index(address)
    if not 0 <= number <= most:
        raise Error(f"{number} is not an address. They run from $0000 to $FFFF")
    return number


class Memory:
    """A board's 64 KiB, as the CPU reads and writes it.

    An address is a number, or text as the debugger takes it: `"lives"`, `"score_p1+1"` or `"4E14"`.
    One address gives a number, and a slice gives bytes. Reading has no side effect. Writing
    reaches the hardware's registers too, and patches ROM.
    """

    def __init__(self, core: Core) -> None:
        self._core = core

    @overload
    def __getitem__(self, key: Address) -> int: ...
    @overload
    def __getitem__(self, key: slice) -> bytes: ...
    def __getitem__(self, key: Address | slice) -> int | bytes:
        if isinstance(key, slice):
            addresses = self.addresses(key)
            return self._core.peek(addresses.start, len(addresses)) if addresses else b""
        return self._core.peek(self._address(key), 1)[0]

    @overload
    def __setitem__(self, key: Address, value: SupportsIndex) -> None: ...
    @overload
    def __setitem__(self, key: slice, value: Iterable[SupportsIndex]) -> None: ...
    def __setitem__(
        self, key: Address | slice, value: SupportsIndex | Iterable[SupportsIndex]
    ) -> None:
        if not isinstance(key, slice):
            if not isinstance(value, SupportsIndex):
                raise TypeError("one address takes a number. For several bytes, give a slice")
            self._core.start(f"set [${self._address(key):04X}] = {operator.index(value)}")
            return
        if not isinstance(value, Iterable):
            raise TypeError("a slice takes bytes, one for each address")
        # Item by item, so that an array of wider numbers is not taken for its raw bytes.
        numbers = [operator.index(item) for item in value]
        addresses = self.addresses(key)
        if len(numbers) != len(addresses):
            raise Error(f"the slice has {len(addresses)} addresses, but {len(numbers)} bytes")
        if not all(0 <= number <= 0xFF for number in numbers):
            raise Error("a byte holds 0 to 255")
        if addresses:
            self._core.poke(addresses.start, bytes(numbers))

    def word(self, address: Address) -> int:
        """The 16-bit number there, low byte first."""
        return self._core.evaluate(f"word[${self._address(address):04X}]")

    def addresses(self, key: slice) -> range:
        """The addresses that a slice stands for. As usual, it leaves out its end."""
        if key.step not in (None, 1):
            raise Error("a slice of memory has no step. Take the bytes, and slice those")
        start = 0 if key.start is None else self._address(key.start, SIZE)
        stop = SIZE if key.stop is None else self._address(key.stop, SIZE)
        if stop < start:
            raise Error(f"the slice ${start:04X}:${stop:04X} runs backwards")
        return range(start, stop)

    def _address(self, address: Address, most: int = SIZE - 1) -> int:
        return self._core.address(address) if isinstance(address, str) else _checked(address, most)

    def __len__(self) -> int:
        return SIZE

    def __iter__(self) -> Iterator[int]:
        return iter(self[:])

    def __repr__(self) -> str:
        return f"<pacboard.Memory of {self._core.title()}>"
