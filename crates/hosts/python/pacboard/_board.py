"""One board, and all that a script can do with it."""

import threading
from collections.abc import Callable
from typing import Any, SupportsIndex, TypeAlias, Unpack, final

import numpy as np
from numpy.typing import NDArray

from . import _options
from ._core import Core, Error, Report
from ._errors import Timeout, warn, within
from ._events import Access, Decision, Hook, read_decision
from ._memory import Address, Memory, as_text
from ._options import Options, Path
from ._registers import Registers, Returned

TEN_MINUTES = 36_364
MOST_FRAMES = 1 << 40
DECISIONS_KEPT = 256
PICKLE_FORMAT = 1

Function: TypeAlias = Callable[..., object]


@final
class Board:
    """A board at power-on, which runs only when it is told to.

    `roms` is anything that the command runs: a folder, an archive, a program or `builtin:NAME`.
    The default is Tidepool. Each option is the command's, with `_` for `-`:

        Board("pacman.zip", model="mame", dip={"lives": 5}, level=3)
        Board("game.bin", symbols="game.map", inputs="moves.txt", lint=True)
    """

    def __init__(self, roms: Path | None = None, **options: Unpack[Options]) -> None:
        keywords = _options.keywords(roms, options)
        self._adopt(Core(keywords, None), keywords)
        for text in self._core.load_warnings():
            warn(text)

    def _adopt(self, core: Core, keywords: dict[str, object]) -> None:
        self._core = core
        self._keywords = keywords
        # Threads that share a board take turns to run it.
        self._lock = threading.RLock()
        self._hooks: dict[int, Function] = {}
        self._frame_hooks: dict[object, Function] = {}
        self._decision_hooks: dict[object, Function] = {}

    # Looking

    @property
    def frame(self) -> int:
        """How many frames have been completed. There are 60.6 in a second."""
        return self._core.frame()

    @property
    def tstates(self) -> int:
        """The CPU's clock cycles since power-on. A frame has 50,688."""
        return self._core.tstates()

    @property
    def memory(self) -> Memory:
        """The address space: `memory["lives"] = 9`, or `memory[0x4000:0x4400]`."""
        return Memory(self._core)

    @property
    def registers(self) -> Registers:
        """The CPU's registers: `registers.pc`, or `registers.a = 1`."""
        return Registers(self._core)

    @property
    def symbols(self) -> dict[str, int]:
        """The value of each of the program's names."""
        return dict(reversed(self._core.symbols()))

    @property
    def screen(self) -> NDArray[np.uint8]:
        """A new array of height x width x 3: the upright picture, as far as the beam has drawn."""
        return self._core.screen()

    @property
    def sound(self) -> NDArray[np.int16]:
        """The sound chip's own output in the last frame, at `CHIP_HZ`. See also `listen`."""
        return self._core.sound()

    @property
    def decisions(self) -> list[Decision]:
        """The ghosts' last 256 decisions, oldest first. `on_decision` gives them all."""
        return [read_decision(*row) for row in reversed(self._core.decisions(DECISIONS_KEPT))]

    @property
    def console(self) -> str:
        """The last 64 KiB that a test program has printed."""
        return self._core.console()

    @property
    def verdict(self) -> bool | None:
        """Whether a test program has passed, or None if it has not said."""
        return self._core.verdict()

    def evaluate(self, expression: str) -> int:
        """The value of one of the debugger's expressions, such as `"word[sp] + 1"`."""
        return self._core.evaluate(expression)

    # Running

    def hold(self, *buttons: str) -> None:
        """Holds exactly these buttons from the next frame on. With none, it lets go.

        This replaces the rest of an inputs file.
        """
        self._core.hold(buttons)

    def run(self, frames: SupportsIndex = 1) -> str | None:
        """Runs to the end of that many frames.

        If a point that was set with `command` stops it sooner, it returns the debugger's words.
        """
        with self._lock:
            report = self._run(frames, lambda report: False)
            return report.stop if report else None

    def run_until(
        self, goal: Address | Callable[["Board"], object], frames: SupportsIndex = TEN_MINUTES
    ) -> None:
        """Runs on until an instruction comes next, or until a function of the board is true.

        Text is read as by `break`, so `"pick_exit for inky if a == 3"` works. A function is tried
        now and after each frame. It raises `Timeout`, a `TimeoutError`, after `frames`.
        """
        with self._lock:
            if callable(goal):
                self._run_until_true(goal, frames)
                return
            start, text = self.tstates, as_text(goal)
            number = self._core.add_hook(f"break {text}")

            def has_arrived(report: Report) -> bool:
                return report.tstates > start and (number, None) in report.hits

            try:
                self._run_to_goal(frames, has_arrived, f"the run did not reach {text}")
            finally:
                self._core.remove_hook(number)

    def call(
        self,
        routine: Address,
        /,
        *,
        frames: SupportsIndex = TEN_MINUTES,
        **registers: SupportsIndex | str,
    ) -> Returned:
        """Runs one routine with these registers and no interrupt, and returns what it leaves.

        The board's own registers are then put back, so its program can go on. The time has passed,
        and changes to memory stay. It raises `Timeout` after `frames`.
        """
        with self._lock:
            text = as_text(routine)
            address = self._core.address(text)
            outer = self._core.suspend(with_registers=True)
            try:
                self.registers.update(**registers)
                self._core.start(f"call ${address:04X}")
                report = self._run_to_goal(
                    frames, lambda report: report.returned is not None, f"{text} did not return"
                )
                return Returned(self._core.registers(), report.returned or 0)
            finally:
                self._core.restore(outer)

    def listen(self, frames: SupportsIndex) -> NDArray[np.int16]:
        """Runs as `run` does, and returns the sound at `SOUND_HZ`, as in the command's WAV file."""
        with self._lock:
            self._core.record(True)
            try:
                self.run(frames)
            finally:
                samples = self._core.record(False)
            return samples

    def rewind(self, frames: SupportsIndex) -> None:
        """Goes back to the start of the frame that many before this one.

        It is as if a state of that moment were loaded. History holds ten emulated minutes.
        """
        with self._lock:
            self._core.rewind(self.frame - within("frames", frames, 0, self.frame))

    def command(self, text: str, frames: SupportsIndex = TEN_MINUTES) -> str:
        """Carries out the debugger's commands, one to a line, and returns all that they say.

        One that has to arrive somewhere, such as `until`, raises `Timeout` after `frames`.
        """
        allowed = within("frames", frames, 1, MOST_FRAMES)
        said = []
        with self._lock:
            for line in text.splitlines():
                said += self._carry_out(line, allowed)
        return "\n".join(said)

    def _run_until_true(
        self, is_reached: Callable[["Board"], object], frames: SupportsIndex
    ) -> None:
        end = self.frame + within("frames", frames, 0, MOST_FRAMES)
        while not is_reached(self):
            if self.frame >= end:
                raise Timeout(f"the function was not true by frame {self.frame}")
            if stop := self.run():
                raise Error(f"the function was not true yet: {stop}")

    def _run_to_goal(
        self, frames: SupportsIndex, has_arrived: Callable[[Report], bool], failure: str
    ) -> Report:
        report = self._run(frames, has_arrived)
        if report is None:
            raise Timeout(f"{failure} by frame {self.frame}")
        if not has_arrived(report):
            raise Error(f"{failure}: {report.stop}")
        return report

    def _run(self, frames: SupportsIndex, has_arrived: Callable[[Report], bool]) -> Report | None:
        """Returns the last report if the run arrives, or a point stops it, within `frames`."""
        core = self._core
        end = core.frame() + within("frames", frames, 0, MOST_FRAMES)
        while core.frame() < end:
            report = core.proceed(end)
            if report.has_news:
                for line in report.results:
                    print(line)
                self._pass_on(report)
                if report.stop or has_arrived(report):
                    return report
        return None

    def _carry_out(self, line: str, frames: int) -> list[str]:
        said = []
        self._core.pause()
        try:
            self._core.start(line)
            while True:
                # A hook's own command may have changed it.
                self._core.allow(frames)
                report = self._core.proceed(None)
                said += report.lines
                self._pass_on(report)
                if report.shortfall:
                    raise Timeout(f"{line}: {report.shortfall}")
                if not report.is_running:
                    return said
        finally:
            self._core.pause()

    def _pass_on(self, report: Report) -> None:
        for text in report.warnings:
            warn(text)
        if report.hits or report.decisions or report.frame_ended:
            self._call_hooks(report)

    # Hooks

    def on(self, address: Address, function: Callable[["Board"], object]) -> Hook:
        """Calls `function(board)` before each time that the instruction there runs.

        Text is read as by `break`, with any condition. The function may do anything with the
        board, and an exception in it comes out of `run`.
        """
        return self._add_hook("break", as_text(address), function)

    def on_read(
        self, address: Address | slice, function: Callable[["Board", Access], object]
    ) -> Hook:
        """Calls `function(board, access)` after an instruction, for each byte it read there."""
        return self._add_hook("watch r", self._range_as_text(address), function)

    def on_write(
        self, address: Address | slice, function: Callable[["Board", Access], object]
    ) -> Hook:
        """Calls `function(board, access)` after an instruction, for each byte that it wrote there.

        Text is read as by `watch`, and mirrors count too.
        """
        return self._add_hook("watch w", self._range_as_text(address), function)

    def on_frame(self, function: Callable[["Board"], object]) -> Hook:
        """Calls `function(board)` as each frame is completed."""
        return self._add_listener("frames", self._frame_hooks, function)

    def on_decision(self, function: Callable[["Board", Decision], object]) -> Hook:
        """Calls `function(board, decision)` each time that a ghost has chosen an exit."""
        self._core.decisions(0)  # It raises an error if the program lacks the symbols.
        return self._add_listener("decisions", self._decision_hooks, function)

    def _range_as_text(self, address: Address | slice) -> str:
        if not isinstance(address, slice):
            return as_text(address)
        if not (addresses := self.memory.addresses(address)):
            raise Error("the slice is empty. It leaves out its end")
        return f"{as_text(addresses[0])}..{as_text(addresses[-1])}"

    def _add_hook(self, command: str, subject: str, function: Function) -> Hook:
        _check_callable(function)
        number = self._core.add_hook(f"{command} {subject}")
        self._hooks[number] = function

        def remove() -> None:
            self._hooks.pop(number, None)
            self._core.remove_hook(number)

        return Hook(subject, remove)

    def _add_listener(
        self, subject: str, hooks: dict[object, Function], function: Function
    ) -> Hook:
        _check_callable(function)
        key = object()

        def ask_for_turns() -> None:
            self._core.want_turns(bool(self._frame_hooks), bool(self._decision_hooks))

        def remove() -> None:
            hooks.pop(key, None)
            ask_for_turns()

        hooks[key] = function
        ask_for_turns()
        return Hook(subject, remove)

    def _call_hooks(self, report: Report) -> None:
        run = self._core.suspend(with_registers=False)
        try:
            for number, access in report.hits:
                if (function := self._hooks.get(number)) is None:
                    continue
                if access:
                    function(self, Access(*access))
                else:
                    function(self)
            for row in report.decisions:
                _call_each(self._decision_hooks, self, read_decision(*row))
            if report.frame_ended:
                _call_each(self._frame_hooks, self)
        finally:
            self._core.restore(run)

    # Files and copies

    def save_state(self, path: Path | None = None) -> bytes:
        """Returns a state in the command's format, and writes it if there is a `path`."""
        return self._core.save_state(path)

    def load_state(self, state: bytes | bytearray | memoryview | Path) -> None:
        """Goes to a state, which is given as its bytes or its path. Hooks stay."""
        with self._lock:
            if isinstance(state, bytes | bytearray | memoryview):
                self._core.load_state(bytes(state))
            else:
                self._core.load_state_file(state)

    def save_replay(self, path: Path | None = None) -> str:
        """Returns the run so far as an inputs file, and writes it if there is a `path`.

        It has every change that was made from Python, so the command can play and debug the run.
        """
        return self._core.save_replay(path)

    def screenshot(self, path: Path | None = None) -> bytes:
        """Returns the screen as a PNG, and writes it if there is a `path`."""
        return self._core.png(path)

    def copy(self) -> "Board":
        """Another board at this moment, with the same past. It has no hooks or breakpoints."""
        return self._sibling(self._core.copy())

    def _sibling(self, core: Core) -> "Board":
        board = object.__new__(Board)
        board._adopt(core, self._keywords)
        return board

    def __copy__(self) -> "Board":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Board":
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        roms, files = self._core.program()
        keywords = _options.of_program(self._keywords) | {"roms": roms}
        return {
            "format": PICKLE_FORMAT,
            "keywords": keywords,
            "files": files,
            "run": self._core.pack(),
            "patches": self._core.work(),
            "printed": self._core.printed(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] > PICKLE_FORMAT:
            raise Error("a newer pacboard pickled this board. Upgrade to load it")
        keywords = _options.keywords(None, {}) | state["keywords"]
        self._adopt(Core(keywords, state["files"]), keywords)
        self._core.unpack(*state["run"])
        self._core.set_work(state.get("patches", ([], [])))
        self._core.set_printed(*state["printed"])

    def __repr__(self) -> str:
        place = f"frame {self.frame}, pc ${self.registers.pc:04X}"
        return f"<pacboard.Board {self._core.title()}, {place}>"

    def _repr_png_(self) -> bytes:
        return self.screenshot()


def _check_callable(function: object) -> None:
    if not callable(function):
        raise TypeError(f"a hook needs a function, and {function!r} is not one")


def _call_each(hooks: dict[object, Function], *arguments: object) -> None:
    # One of them may add or remove another.
    for key, function in list(hooks.items()):
        if key in hooks:
            function(*arguments)
