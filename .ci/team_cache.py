"""Runs the team's cache and a pack at a URL against rclone, on loopback. It needs Blender.

usage: team_cache.py ASSET_BINARY RCLONE_BINARY
"""

import json
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from expectation import expect

BINARY, RCLONE = (str(Path(path).resolve()) for path in sys.argv[1:3])
KEY, SECRET = "key-of-the-test", "secret-of-the-test"
IMAGES = 40
ROOM = """
import bpy
image = bpy.data.images.new("wood", 16, 16)
image.filepath_raw, image.file_format = "ART/wood.png", "PNG"
image.save()
tree = bpy.data.objects["Cube"].active_material.node_tree
node = tree.nodes.new("ShaderNodeTexImage")
node.image = bpy.data.images.load("ART/wood.png")
tree.links.new(node.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
bpy.ops.wm.save_as_mainfile(filepath="ART/room.blend")
bpy.ops.file.make_paths_relative()
bpy.context.preferences.filepaths.save_version = 0
bpy.ops.wm.save_mainfile()
"""


def wait_until(what: str, has_happened: Callable[[], bool]) -> None:
    end = time.monotonic() + 60
    while not has_happened():
        if time.monotonic() > end:
            sys.exit(f"waited in vain for {what}")
        time.sleep(0.01)


def is_open(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(protocol: str, folder: Path, *flags: str) -> Iterator[tuple[str, subprocess.Popen[bytes]]]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [RCLONE, "serve", protocol, str(folder), "--addr", f"127.0.0.1:{port}", "--config", os.devnull, *flags]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until("rclone", lambda: is_open(port))
            yield f"http://127.0.0.1:{port}", server
        finally:
            server.kill()


class Machine:
    def __init__(self, project: Path, endpoint: str) -> None:
        self.project = project
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(project.parent),
            "ASSET_TEAM_CACHE": "s3://team/game",
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_REGION": "eu-west-1",
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
        }
        if not project.exists():
            self.run("init")

    def without_blender(self) -> "Machine":
        self.environment["PATH"] = ""
        return self

    def start(self, *arguments: str) -> subprocess.Popen[str]:
        command = [BINARY, "--project", str(self.project), "--json", *arguments]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, env=self.environment, stdout=pipe, stderr=pipe, text=True)

    def run(self, *arguments: str, warnings: int = 0) -> list[Any]:
        return finish(self.start(*arguments), warnings)


def finish(process: subprocess.Popen[str], warnings: int) -> list[Any]:
    output, errors = process.communicate(timeout=300)
    expect(
        f"the status and the warnings of {process.args!r}: {errors}",
        (process.returncode, errors.count("\n")),
        (0, warnings),
    )
    expect("whether a credential was printed", "-of-the-test" in output + errors, False)
    return [json.loads(line) for line in output.splitlines()]


def decoded(reports: list[Any]) -> int:
    expect(
        "the files that were not imported",
        [report for report in reports if report["status"] in ("failed", "skipped")],
        [],
    )
    return sum(report["decoded"] for report in reports)


def make_art(art: Path) -> None:
    art.mkdir()
    for number in range(IMAGES):
        header = bytes([0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64, 0, 64, 0, 8, 0])
        (art / f"tile{number}.tga").write_bytes(header + random.Random(number).randbytes(64 * 64))
    # This goes up in three parts.
    (art / "intro.mp4").write_bytes(b"\0\0\0\x18ftypisom" + random.Random(0).randbytes(17 << 20))
    script = ROOM.replace("ART", str(art))
    command = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python-expr", script]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def objects_in(store: Path) -> set[tuple[str, int]]:
    return {(path.name, path.stat().st_mtime_ns) for path in store.rglob("*") if path.is_file()}


def two_clones(top: Path, endpoint: str) -> None:
    art = str(top / "art")
    artist = Machine(top / "artist", endpoint)
    expect("what the artist decodes", decoded(artist.run("import", art)), IMAGES + 3)
    original = artist.run("pack", str(top / "game.pack"), "--platform", "android")[-1]

    shutil.copytree(artist.project, top / "clone", ignore=shutil.ignore_patterns(".cache"))
    clone = Machine(top / "clone", endpoint).without_blender()
    stored = objects_in(top / "store")
    expect("what a clone decodes", decoded(clone.run("reimport")), 0)
    copy = clone.run("pack", str(top / "clone.pack"), "--platform", "android")[-1]
    expect("a clone's pack", copy["hash"], original["hash"])
    # A node that ran again would have been uploaded again.
    expect("what a clone has uploaded", objects_in(top / "store") - stored, set())
    expect("what a newcomer decodes", decoded(Machine(top / "new", endpoint).without_blender().run("import", art)), 0)

    stranger = Machine(top / "stranger", endpoint)
    stranger.environment["AWS_SECRET_ACCESS_KEY"] = "other-of-the-test"
    expect("what a stranger decodes", decoded(stranger.run("import", f"{art}/tile0.tga", warnings=1)), 1)


def killed_midway(top: Path, store: Path) -> None:
    art = str(top / "art")
    with serving("s3", store, "--auth-key", f"{KEY},{SECRET}") as (endpoint, server):
        importing = Machine(top / "unlucky", endpoint).start("import", art)
        wait_until("the first upload", lambda: any(store.rglob("imports/*")))
        server.kill()
        decoded(finish(importing, warnings=1))
    with serving("s3", store, "--auth-key", f"{KEY},{SECRET}") as (endpoint, _):
        Machine(top / "unlucky", endpoint).run("reimport")
        expect(
            "what is decoded later", decoded(Machine(top / "later", endpoint).without_blender().run("import", art)), 0
        )


def pack_at_a_url(top: Path) -> None:
    with serving("http", top) as (url, _):
        places = [str(top / "game.pack"), f"{url}/game.pack"]
        environment = {"ASSET_CACHE": str(top / "downloads")}
        commands = [[BINARY, "--json", "--pack", place, "show", "--all"] for place in places]
        outputs = [
            subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout
            for command in commands
        ]
    expect("the assets at a URL", outputs[1].replace(places[1], places[0]), outputs[0])
    fetched = sum(path.stat().st_size for path in (top / "downloads").rglob("*") if path.is_file())
    expect("whether the buffers were left on the server", fetched < 1 << 20, True)


with tempfile.TemporaryDirectory() as scratch:
    top = Path(scratch)
    make_art(top / "art")
    for name in ["store", "second-store"]:
        (top / name / "team").mkdir(parents=True)
    with serving("s3", top / "store", "--auth-key", f"{KEY},{SECRET}") as (endpoint, _):
        two_clones(top, endpoint)
    killed_midway(top, top / "second-store")
    pack_at_a_url(top)
    for path in top.rglob("*"):
        expect(f"whether {path} has a credential", path.is_file() and b"-of-the-test" in path.read_bytes(), False)
    print("The team's cache and a pack at a URL work with a real server")
