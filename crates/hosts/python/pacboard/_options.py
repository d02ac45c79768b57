"""The options of a board, which are those of the command."""

import os
from collections.abc import Mapping, Sequence
from typing import TypeAlias, TypedDict

Path: TypeAlias = str | os.PathLike[str]


class ChipOptions(TypedDict, total=False):
    set: str | None
    manifest: Path | Sequence[Path] | None
    symbols: Path | Sequence[Path] | None
    patch: Path | Sequence[Path] | None
    origin: int | None
    tiles: Path | None
    sprites: Path | None
    palette: Path | None
    lookup: Path | None
    waveforms: Path | None
    lint: bool


class Options(ChipOptions, total=False):
    model: str | None
    dip: Mapping[str, str | int | bool] | None
    ram: str | None
    inputs: Path | None
    load_state: Path | None
    level: int | None
    invincible: bool
    no_ghosts: bool
    infinite_lives: bool
    bugfix: bool
    collision: str | None


def keywords(roms: Path | None, options: Options) -> dict[str, object]:
    """Every option, as the compiled module takes it."""
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        names = ", ".join(Options.__annotations__)
        raise TypeError(f"a board has no option `{unknown[0]}`. It has {names}")
    found: dict[str, object] = {}
    for name, kind in Options.__annotations__.items():
        value = options.get(name)
        if kind is bool and value not in (None, False, True):
            raise TypeError(f"{name} takes True or False, and not {value!r}")
        found[name] = bool(value) if kind is bool else _plain(value)
    dip = options.get("dip") or {}
    if not isinstance(dip, Mapping):
        raise TypeError('dip takes a dictionary, such as {"lives": 5}')
    folders = os.environ.get("PACBOARD_ROMPATH")
    return found | {
        "roms": _plain(roms),
        "rom_path": folders.split(os.pathsep) if folders else [],
        "manifest": _paths(options.get("manifest")),
        "symbols": _paths(options.get("symbols")),
        "patch": _paths(options.get("patch")),
        "dip": [_switch(name, value) for name, value in dip.items()],
    }


def of_program(given: Mapping[str, object]) -> dict[str, object]:
    """Those of the `keywords` that say what the program is. A state holds the others."""
    return keywords(None, {}) | {name: given[name] for name in ChipOptions.__annotations__}


def _plain(value: object) -> object:
    """A path as text, which can be unpickled on any system."""
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _paths(paths: Path | Sequence[Path] | None) -> list[str]:
    if isinstance(paths, str | os.PathLike):
        return [os.fspath(paths)]
    return [os.fspath(path) for path in paths or []]


def _switch(name: str, value: str | int | bool) -> str:
    if isinstance(value, bool):
        value = "on" if value else "off"
    elif name.lower().startswith("dsw") and not isinstance(value, str):
        value = f"{value:02X}"
    return f"{name.replace('_', '-')}={value}"
