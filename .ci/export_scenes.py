"""Imports a folder, and exports each of its scenes as GLB.

usage: export_scenes.py ASSET_BINARY ART_FOLDER OUTPUT_FOLDER
"""

import json
import sys

from scratch_project import project_with


def main(binary: str, art: str, output: str) -> None:
    with project_with(binary, art) as asset:
        for line in asset("list", "--type", "std.DccAsset"):
            scene: str = json.loads(line)["id"]
            asset("export", scene, f"{output}/{scene}.glb")


main(*sys.argv[1:])
