"""Writes the game's art into its sources, over whatever is there. Run it as `python3 art`."""

from pathlib import Path

import chime
import font
import level
import pictures

sources = Path(__file__).resolve().parent.parent / "content/main/sources"
sources.mkdir(parents=True, exist_ok=True)
files = {"orchard.tmx": level.tiled_map().encode(), "pick.wav": chime.wav(), "pixel.ttf": font.truetype()}
for name, data in (files | pictures.files()).items():
    (sources / name).write_bytes(data)
