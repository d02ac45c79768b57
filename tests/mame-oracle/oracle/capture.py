"""One run of MAME under boot.lua, and the dumps that it leaves."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from .mame import CLOCK_HZ, FRAME_TSTATES, OracleError, complaints, run_mame
from .media import SAMPLE_RATE, encode_png, write_audio


@dataclass(frozen=True)
class Job:
    """What to run, and what to dump."""

    machine: str
    frames: int
    inputs: dict[int, list[str]]
    dump_frames: list[int]
    dump_regions: bool
    dump_space: bool

    @property
    def stop(self) -> int:
        """The frame at which MAME exits. It flushes its audio only every 20 ms."""
        return self.frames + 2

    def as_lua(self) -> str:
        """The job as boot.lua reads it."""
        lines = [f"local job = {{stop = {self.stop}, dumps = {{}}, inputs = {{}}}}"]
        lines += [f"job.dumps[{frame}] = true" for frame in self.dump_frames]
        for frame, held in self.inputs.items():
            lines.append(f"job.inputs[{frame}] = {{{', '.join(map(repr, held))}}}")
        if self.dump_regions:
            lines.append("job.regions = true")
        if self.dump_space:
            lines.append(f"job.sweep = {self.frames}")
        return "\n".join([*lines, "return job"])


def capture(work: Path, job: Job, out: Path) -> None:
    """Run the job, and write its dumps to `out`."""
    run(work, job)
    out.mkdir(parents=True, exist_ok=True)
    for frame in job.dump_frames:
        write_frame(work, frame, out)
    for path in work.glob("*.bin"):
        shutil.copyfile(path, out / path.name)
    if job.frames:
        write_audio(work / "audio.wav", out / "audio.wav", job.frames)


def run(work: Path, job: Job) -> None:
    (work / "job.lua").write_text(job.as_lua())
    # Loaded as the plugin bootstrap: with -autoboot_script, MAME 0.251 often crashes on exit.
    shutil.copyfile(Path(__file__).with_name("boot.lua"), work / "boot.lua")
    # In case the script fails to end the run.
    seconds = job.stop * FRAME_TSTATES // CLOCK_HZ + 2
    options = f"""-plugins -pluginspath . -seconds_to_run {seconds} -snapview native
        -nosnapbilinear -nocoin_lockout -wavwrite audio.wav -samplerate {SAMPLE_RATE}
        -nocompressor"""
    run_mame(work, job.machine, options.split())
    if (work / "refused").exists():
        raise OracleError(f"{job.machine} has no input {(work / 'refused').read_text()}")
    log = complaints(work)
    if not (work / "finished").exists() or "LUA" in log or "WRONG" in log:
        raise OracleError(f"mame did not run cleanly:\n{log}")


def write_frame(work: Path, frame: int, out: Path) -> None:
    pixels = (work / f"{frame}.pixels").read_bytes()
    width, height = map(int, (work / "picture-size").read_text().split())
    pairs = map(str.split, (work / f"{frame}.regs").read_text().splitlines())
    registers = {"frame": frame} | {name: int(value) for name, value in pairs}
    (out / f"frame-{frame:06}.png").write_bytes(encode_png(pixels, width, height))
    (out / f"regs-{frame:06}.json").write_text(json.dumps(registers) + "\n")
    shutil.copyfile(work / f"{frame}.ram", out / f"ram-{frame:06}.bin")
