"""Imports a game's art, and requires an entity for each model and a clean check.

usage: rig_game.py ASSET_BINARY ART_FOLDER
"""

import sys
from pathlib import Path

from scratch_project import project_with


def main(binary: str, art: str) -> None:
    with project_with(binary, art) as asset:
        asset("check", "--deny-warnings")
        entities, models = len(asset("list", "--type", "std.Entity")), len(list(Path(art).rglob("*.glb")))
        print(f"{entities} entities for {models} models")
        sys.exit(entities != models or models == 0)


main(*sys.argv[1:])
