"""Imports a game's art, and requires an entity for each model and a clean check.

usage: rig_game.py ASSET_BINARY ART_FOLDER
"""

import subprocess
import sys
import tempfile
from pathlib import Path


def main(binary: str, art: str) -> None:
    with tempfile.TemporaryDirectory() as project:

        def asset(*arguments: str) -> list[str]:
            command = [binary, "--project", project, "--json", *arguments]
            return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()

        asset("init")
        asset("import", art)
        asset("check", "--deny-warnings")
        entities, models = len(asset("list", "--type", "std.Entity")), len(list(Path(art).rglob("*.glb")))
        print(f"{entities} entities for {models} models")
        sys.exit(entities != models or models == 0)


main(*sys.argv[1:])
