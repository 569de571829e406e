"""The tiles and the sprite sheets. A picture is rows of letters, and each letter is a colour."""

import json
import math
import struct
import zlib
from collections.abc import Callable

Picture = list[str]

COLOURS = {
    ".": "00000000", "k": "2b2238ff", "w": "fff6e0ff", "s": "f2b98aff", "b": "3f6fc4ff", "n": "6b4226ff",
    "r": "d9403aff", "y": "f7ce3eff", "g": "6db24dff", "G": "5c9f44ff", "d": "25603aff", "D": "37814aff",
    "p": "d8bb82ff", "P": "c2a169ff", "u": "4592d6ff", "U": "9fd4f2ff",
}  # fmt: skip

BODY = [
    "...yyyy...",
    "..yyyyyy..",
    "yyyyyyyyyy",
    "..nssksk..",
    "..nsssss..",
    "...ssss...",
    "..rbrrbr..",
    ".srbbbbrs.",
    ".s.bbbb.s.",
    "...bbbb...",
]
LEGS = {
    "together": ["...b..b...", "...kk.kk.."],
    "apart": ["..b....b..", ".kk....kk."],
    "passing": ["....bb....", "....kkk..."],
}
APPLE = [
    "....nD..",
    ".rrrnrr.",
    "rrwrrrrr",
    "rwrrrrrr",
    "rrrrrrrr",
    "rrrrrrrr",
    ".rrrrrr.",
    "..rr.r..",
]


def png(pictures: list[Picture]) -> bytes:
    """The pictures side by side."""

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = ["".join(parts) for parts in zip(*pictures, strict=True)]
    pixels = b"".join(b"\0" + bytes.fromhex("".join(COLOURS[letter] for letter in row)) for row in rows)
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + zlib.compress(pixels)) + chunk(b"IEND")


def sheet(name: str, animations: dict[str, list[Picture]], milliseconds: dict[str, int]) -> dict[str, bytes]:
    """An image and its JSON, as Aseprite exports them. The pivot of each frame is where it meets the ground."""
    frames: list[object] = []
    tags = []
    for tag, pictures in animations.items():
        tags.append({"name": tag, "from": len(frames), "to": len(frames) + len(pictures) - 1, "direction": "forward"})
        for number, picture in enumerate(pictures):
            area = {"x": len(frames) * len(picture[0]), "y": 0, "w": len(picture[0]), "h": len(picture)}
            about = {"filename": f"{tag} {number}", "frame": area, "pivot": {"x": 0.5, "y": 1}}
            frames.append(about | {"duration": milliseconds[tag]})
    text = json.dumps({"frames": frames, "meta": {"image": f"{name}.png", "frameTags": tags}}, indent=1) + "\n"
    every_picture = [picture for pictures in animations.values() for picture in pictures]
    return {f"{name}.png": png(every_picture), f"{name}.json": text.encode()}


def lifted(picture: Picture, lift: int) -> Picture:
    blank = "." * len(picture[0])
    return [blank] * (1 - lift) + picture + [blank] * lift


def hero() -> dict[str, bytes]:
    standing = lifted(BODY + LEGS["together"], 0)
    blinking = [row.replace("sksk", "snsn") for row in standing]
    walk = [lifted(BODY + LEGS[legs], lift) for legs, lift in [("apart", 0), ("passing", 1), ("together", 0)]]
    return sheet("hero", {"stand": [standing, blinking], "walk": walk}, {"stand": 600, "walk": 110})


def fruit() -> dict[str, bytes]:
    red = [lifted(APPLE, 0), lifted(APPLE, 1)]
    golden = [[row.replace("r", "y") for row in picture] for picture in red]
    return sheet("fruit", {"red": red, "golden": golden}, {"red": 400, "golden": 150})


def tiles() -> bytes:
    def speckle(x: int, y: int, one_in: int) -> bool:
        return zlib.crc32(bytes([x, y, one_in])) % one_in == 0

    def grass(x: int, y: int) -> str:
        return "G" if speckle(x, y, 11) else "g"

    def leaves(x: int, y: int, radius: float) -> str:
        inside = radius - math.hypot(x - 7.5, y - 7.5)
        return "." if inside < 0 else "d" if inside < 1.2 or speckle(x, y, 5) else "D"

    def water(x: int, y: int, drift: int) -> str:
        return "U" if y % 8 == 3 and (x + y + drift) % 16 < 4 else "u"

    painters: list[Callable[[int, int], str]] = [
        grass,
        lambda x, y: "w" if any(abs(x - a) + abs(y - b) == 1 for a, b in [(4, 5), (11, 10)]) else grass(x, y),
        lambda x, y: "P" if speckle(x, y, 9) else "p",
        lambda x, y: leaves(x, y, 9.5),
        lambda x, y: water(x, y, 0),
        lambda x, y: water(x, y, 2),
        lambda x, y: "n" if y < 14 and abs(x - 7.5) < (2 if y < 12 else 4) else ".",
        lambda x, y: "r" if (x, y) in [(4, 6), (10, 4), (9, 10)] else leaves(x, y, 8),
    ]
    return png([["".join(paint(x, y) for x in range(16)) for y in range(16)] for paint in painters])


def files() -> dict[str, bytes]:
    return {"tiles.png": tiles()} | hero() | fruit()
