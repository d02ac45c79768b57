"""The least of a libretro front end, through the C interface that libretro.h describes."""

import array
import ctypes
from collections.abc import Collection
from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_double,
    c_float,
    c_int16,
    c_size_t,
    c_uint,
    c_void_p,
)
from dataclasses import dataclass
from pathlib import Path

BUTTONS = "b y select start up down left right a x l r l2 r2 l3 r3".split()
SET_ROTATION, SET_MESSAGE, SET_PIXEL_FORMAT = 1, 6, 10
GET_VARIABLE, SET_VARIABLES, GET_VARIABLE_UPDATE = 15, 16, 17
SET_MEMORY_MAPS = 36 | 0x10000
JOYPAD, XRGB8888 = 1, 1
SAVE_RAM, SYSTEM_RAM = 0, 2


class Variable(Structure):
    _fields_ = [("key", c_char_p), ("value", c_char_p)]


class GameInfo(Structure):
    _fields_ = [("path", c_char_p), ("data", c_void_p), ("size", c_size_t), ("meta", c_char_p)]


class MemoryDescriptor(Structure):
    _fields_ = [
        ("flags", ctypes.c_uint64),
        ("data", c_void_p),
        *((name, c_size_t) for name in ("offset", "start", "select", "disconnect", "length")),
        ("space", c_char_p),
    ]


class AvInfo(Structure):
    _fields_ = [
        ("size", c_uint * 2),
        ("max_size", c_uint * 2),
        ("aspect_ratio", c_float),
        ("fps", c_double),
        ("sample_rate", c_double),
    ]


@dataclass
class Picture:
    width: int
    height: int
    bgrx: bytes

    def rgb(self) -> bytes:
        rgb = bytearray(self.width * self.height * 3)
        for channel in range(3):
            rgb[channel::3] = self.bgrx[2 - channel :: 4]
        return bytes(rgb)


class FrontEnd:
    def __init__(self, core: Path) -> None:
        self.core = ctypes.CDLL(str(core))
        self.held: Collection[tuple[int, str]] = ()
        self.picture = Picture(0, 0, b"")
        self.sound = array.array("h")
        self.messages: list[str] = []
        self.declared: dict[str, list[str]] = {}
        self.quarter_turns = 0
        self.memory_map = MemoryDescriptor()
        self._options: dict[bytes, bytes] = {}
        self._has_new_options = False

        function = ctypes.CFUNCTYPE
        # They are kept here, because the core keeps only their addresses.
        self._callbacks = {
            "environment": function(c_bool, c_uint, c_void_p)(self._environment),
            "video_refresh": function(None, c_void_p, c_uint, c_uint, c_size_t)(self._video),
            "audio_sample_batch": function(c_size_t, c_void_p, c_size_t)(self._audio),
            "input_poll": function(None)(lambda: None),
            "input_state": function(c_int16, c_uint, c_uint, c_uint, c_uint)(self._input),
        }
        for name, callback in self._callbacks.items():
            getattr(self.core, f"retro_set_{name}")(callback)
        for name in ("load_game", "serialize", "unserialize"):
            getattr(self.core, f"retro_{name}").restype = c_bool
        self.core.retro_serialize_size.restype = c_size_t
        self.core.retro_get_memory_size.restype = c_size_t
        self.core.retro_get_memory_data.restype = c_void_p
        self.core.retro_init()

    def close(self) -> None:
        self.core.retro_unload_game()
        self.core.retro_deinit()

    def load(self, path: Path | None = None) -> bool:
        game = None if path is None else ctypes.byref(GameInfo(bytes(path)))
        return bool(self.core.retro_load_game(game))

    def run(self, frames: int, held: Collection[tuple[int, str]] = ()) -> None:
        """Runs with these buttons held, each given as its port and its name."""
        self.held = held
        for _ in range(frames):
            self.core.retro_run()

    def av_info(self) -> AvInfo:
        info = AvInfo()
        self.core.retro_get_system_av_info(ctypes.byref(info))
        return info

    def set_option(self, key: str, value: str) -> None:
        self._options[key.encode()] = value.encode()
        self._has_new_options = True

    def memory(self, kind: int) -> memoryview:
        """The core's own bytes, which can be written."""
        size = self.core.retro_get_memory_size(kind)
        address = self.core.retro_get_memory_data(kind) or 0
        return memoryview((ctypes.c_ubyte * size).from_address(address)).cast("B")

    def save(self) -> bytes:
        state = ctypes.create_string_buffer(self.core.retro_serialize_size())
        if not self.core.retro_serialize(state, c_size_t(len(state))):
            raise RuntimeError("the core did not save")
        return state.raw

    def restore(self, state: bytes) -> bool:
        return bool(self.core.retro_unserialize(state, c_size_t(len(state))))

    def _environment(self, command: int, data: int) -> bool:
        variables = ctypes.cast(data, POINTER(Variable))
        if command == SET_PIXEL_FORMAT:
            return c_uint.from_address(data).value == XRGB8888
        if command == GET_VARIABLE:
            variables[0].value = self._options.get(variables[0].key)
            return variables[0].value is not None
        if command == SET_ROTATION:
            self.quarter_turns = c_uint.from_address(data).value
        elif command == SET_MEMORY_MAPS:
            first = c_void_p.from_address(data).value or 0
            self.memory_map = MemoryDescriptor.from_buffer_copy(
                MemoryDescriptor.from_address(first)
            )
        elif command == SET_MESSAGE:
            self.messages.append((c_char_p.from_address(data).value or b"").decode())
        elif command == GET_VARIABLE_UPDATE:
            c_bool.from_address(data).value = self._has_new_options
            self._has_new_options = False
        elif command == SET_VARIABLES:
            self.declared = {}
            while (variable := variables[len(self.declared)]).key:
                _label, values = variable.value.decode().split("; ")
                self.declared[variable.key.decode()] = values.split("|")
        else:
            return False
        return True

    def _video(self, data: int, width: int, height: int, pitch: int) -> None:
        self.picture = Picture(width, height, ctypes.string_at(data, pitch * height))

    def _audio(self, data: int, frames: int) -> int:
        self.sound.frombytes(ctypes.string_at(data, 4 * frames))
        return frames

    def _input(self, port: int, device: int, _index: int, button: int) -> int:
        return device == JOYPAD and (port, BUTTONS[button]) in self.held
