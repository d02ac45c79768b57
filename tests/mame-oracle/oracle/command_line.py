"""The arguments, and what they ask for."""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from .bench import bench
from .capture import Job, capture
from .inputs import read_inputs
from .mame import OracleError, place_chips, write_stand_ins


def frame_list(text: str) -> list[int]:
    return [int(word) for word in text.split(",")]


def set_name(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9_]+", text):
        raise ValueError(text)
    return text


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="mame-oracle", description="Run test ROMs on headless MAME."
    )
    parser.add_argument("romdir", type=Path, nargs="?", help="directory holding the set's files")
    parser.add_argument("--frames", type=int, required=True, metavar="N", help="frames to run")
    parser.add_argument(
        "--set",
        type=set_name,
        default="pacman",
        metavar="NAME",
        help="MAME's name for the set (default: pacman)",
    )
    parser.add_argument(
        "--stand-ins",
        type=int,
        metavar="SEED",
        help="use seeded random bytes for each chip that ROMDIR lacks",
    )
    parser.add_argument("--inputs", type=Path, metavar="FILE", help="button changes by frame")
    parser.add_argument(
        "--dump-frames",
        type=frame_list,
        default=[],
        metavar="A,B",
        help="frames to dump besides the last",
    )
    parser.add_argument(
        "--dump-regions",
        action="store_true",
        help="dump MAME's ROM regions, as loaded and descrambled",
    )
    parser.add_argument(
        "--dump-space",
        action="store_true",
        help="dump what the CPU reads at every address, at the last frame",
    )
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--out", type=Path, metavar="DIR", help="where to write the dumps")
    mode.add_argument("--bench", action="store_true", help="print speed, start-up time and memory")
    args = parser.parse_args()
    if args.romdir is None and args.stand_ins is None:
        parser.error("give ROMDIR, --stand-ins or both")
    if args.romdir and not args.romdir.is_dir():
        parser.error(f"{args.romdir} is not a directory")
    dumps_memory = args.dump_regions or args.dump_space
    if args.frames < (0 if dumps_memory else 1) or not all(
        1 <= frame <= args.frames for frame in args.dump_frames
    ):
        parser.error("frame numbers run from 1 to --frames")
    if args.bench and (args.inputs or args.dump_frames):
        parser.error("--bench takes neither --inputs nor --dump-frames")
    if args.bench and (dumps_memory or args.stand_ins is not None):
        parser.error("--stand-ins, --dump-regions and --dump-space need --out")
    return args


def run(work: Path, args: argparse.Namespace) -> None:
    chips = args.romdir
    if args.stand_ins is not None:
        chips = args.out / "chips"
        write_stand_ins(work, args.set, args.stand_ins, args.romdir, chips)
    place_chips(work, args.set, chips)
    if args.bench:
        bench(work, args.set, args.frames)
        return
    job = Job(
        machine=args.set,
        frames=args.frames,
        inputs=read_inputs(args.inputs) if args.inputs else {},
        dump_frames=sorted({*args.dump_frames, args.frames} - {0}),
        dump_regions=args.dump_regions,
        dump_space=args.dump_space,
    )
    capture(work, job, args.out)


def main() -> None:
    args = parse_arguments()
    try:
        with tempfile.TemporaryDirectory(prefix="mame-oracle-") as work:
            run(Path(work), args)
    except (OracleError, OSError) as error:
        sys.exit(f"mame-oracle: {error}")
