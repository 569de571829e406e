"""Imports a folder, and exports each of its scenes as GLB.

usage: export_scenes.py ASSET_BINARY ART_FOLDER OUTPUT_FOLDER
"""

import json
import subprocess
import sys
import tempfile


def main(binary: str, art: str, output: str) -> None:
    with tempfile.TemporaryDirectory() as project:

        def asset(*arguments: str) -> list[str]:
            command = [binary, "--project", project, "--json", *arguments]
            return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()

        asset("init")
        asset("import", art)
        for line in asset("list", "--type", "std.DccAsset"):
            scene: str = json.loads(line)["id"]
            asset("export", scene, f"{output}/{scene}.glb")


main(*sys.argv[1:])
