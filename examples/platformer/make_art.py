"""Writes the game's textures and sounds into its sources, over whatever is there."""

import math
import random
import struct
import wave
import zlib
from collections.abc import Callable
from pathlib import Path

Colour = tuple[int, int, int]
SOURCES = Path(__file__).resolve().parent / "content/main/sources"
SIDE = 64
RATE = 22_050


def write_png(name: str, paint: Callable[[int, int], Colour]) -> None:
    grain = random.Random(name)
    rows = bytearray()
    for y in range(SIDE):
        rows.append(0)
        for x in range(SIDE):
            shade = grain.randint(-5, 5)
            rows.extend(channel + shade for channel in paint(x, y))
    header = struct.pack(">2I5B", SIDE, SIDE, 8, 2, 0, 0, 0)
    file = b"\x89PNG\r\n\x1a\n"
    for kind, data in [(b"IHDR", header), (b"IDAT", zlib.compress(rows)), (b"IEND", b"")]:
        file += struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    (SOURCES / name).write_bytes(file)


def grass(x: int, y: int) -> Colour:
    is_light = (x // 32 + y // 32) % 2 == 0
    return (112, 186, 74) if is_light else (92, 164, 62)


def planks(x: int, y: int) -> Colour:
    is_gap = y % 16 == 0 or (x + 24 * (y // 16)) % SIDE == 0
    return (112, 72, 40) if is_gap else (196, 142, 84)


def write_wav(name: str, *notes: tuple[float, float, float]) -> None:
    """Each note has its first and its last pitch in hertz, and its seconds."""
    samples = bytearray()
    phase = 0.0
    for first, last, seconds in notes:
        count = round(seconds * RATE)
        for step in range(count):
            part = step / count
            phase += math.tau * (first + (last - first) * part) / RATE
            samples += struct.pack("<h", round(9000 * (1 - part) * math.sin(phase)))
    with wave.open(str(SOURCES / name), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples)


write_png("grass.png", grass)
write_png("planks.png", planks)
write_wav("jump.wav", (300, 620, 0.12))
write_wav("coin.wav", (1050, 1050, 0.05), (1570, 1570, 0.13))
write_wav("squash.wav", (420, 110, 0.12))
write_wav("hurt.wav", (260, 200, 0.1), (190, 90, 0.18))
write_wav("goal.wav", (523, 523, 0.09), (659, 659, 0.09), (784, 784, 0.09), (1047, 1047, 0.2))
