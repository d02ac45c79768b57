"""Turning MAME's raw picture and sound into files."""

import struct
import sys
import wave
import zlib
from array import array
from pathlib import Path

from .mame import CLOCK_HZ, FRAME_TSTATES, OracleError

SAMPLE_RATE = 96_000
FRAME_SAMPLES = FRAME_TSTATES * SAMPLE_RATE // CLOCK_HZ


def encode_png(pixels: bytes, width: int, height: int) -> bytes:
    """Encode native-endian 0xAARRGGBB words as an unfiltered 8-bit RGB PNG."""
    if len(pixels) != width * height * 4:
        raise OracleError(f"mame's picture is not {width}x{height}")
    rgb = bytearray(width * height * 3)
    for channel, offset in enumerate((2, 1, 0) if sys.byteorder == "little" else (1, 2, 3)):
        rgb[channel::3] = pixels[offset::4]
    rows = b"".join(b"\0" + rgb[at : at + width * 3] for at in range(0, len(rgb), width * 3))
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(rows),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def write_audio(source: Path, target: Path, frames: int) -> None:
    """Keep one of MAME's two identical channels, cut to exactly `frames` frames."""
    with wave.open(str(source), "rb") as stereo, wave.open(str(target), "wb") as mono:
        mono.setparams(stereo.getparams()._replace(nchannels=1))
        samples = array("h", stereo.readframes(frames * FRAME_SAMPLES))
        mono.writeframes(samples[:: stereo.getnchannels()].tobytes())
