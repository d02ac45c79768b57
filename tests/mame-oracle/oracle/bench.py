"""How fast MAME is."""

import json
from pathlib import Path

from .mame import CLOCK_HZ, FRAME_TSTATES, Cost, OracleError, run_mame


def bench(work: Path, machine: str, frames: int) -> None:
    """Time a 1-second run and a longer one, best of three each; the difference is emulation."""

    def best(seconds: int) -> Cost:
        runs = [run_mame(work, machine, ["-seconds_to_run", str(seconds)]) for _ in range(3)]
        wall_s, cpu_s, rss_mib = zip(*runs, strict=True)
        return Cost(min(wall_s), min(cpu_s), max(rss_mib))

    seconds = round(frames * FRAME_TSTATES / CLOCK_HZ)
    if seconds < 10:
        raise OracleError("--bench needs at least 600 frames")
    short, long = best(1), best(1 + seconds)
    wall_s, cpu_s = long.wall_s - short.wall_s, long.cpu_s - short.cpu_s
    print(
        json.dumps(
            {
                "emulated_s": seconds,
                "emulated_s_per_wall_s": round(seconds / wall_s, 1),
                "emulated_s_per_cpu_s": round(seconds / cpu_s, 1),
                "startup_wall_s": round(short.wall_s - wall_s / seconds, 3),
                "startup_cpu_s": round(short.cpu_s - cpu_s / seconds, 3),
                "peak_rss_mib": round(long.rss_mib, 1),
            },
            indent=2,
        )
    )
