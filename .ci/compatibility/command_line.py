"""The facts about the command line: its verbs and flags, and the keys that `--json` prints."""

import copy
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from signatures import Json

# Under these keys stands the content of the project, whose own keys are no promise.
CONTENT = {"base", "data", "default", "new", "old", "ours", "theirs", "world", "attributes", "$defs"}
TILE = "v 0 0 0\nv 3 0 0\nv 3 3 0\no Floor\nf 1 2 3\n"


def facts(binary: Path) -> Iterator[str]:
    yield from usage(binary, [])
    with tempfile.TemporaryDirectory() as folder:
        tour = Tour(binary, Path(folder))
        for part in [edit_assets, follow_references, work_as_a_team, import_media, restructure, ship, mod, watch]:
            part(tour)
        yield from tour.facts


def usage(binary: Path, verbs: list[str]) -> Iterator[str]:
    text = subprocess.check_output([binary, *verbs, "-h"], text=True)
    command = " ".join(["asset", *verbs])
    arguments = re.findall(r"^  [<\[](\S+)", section(text, "Arguments"), re.MULTILINE)
    yield command
    for position, argument in enumerate(arguments, 1):
        yield f"{command} takes argument {position}{'...' if argument.endswith('...') else ''}"
    if not re.search(r"^Commands:", text, re.MULTILINE):
        required = re.findall(r"<\w+>", re.findall(r"^Usage: (.*)", text, re.MULTILINE)[0])
        # A release that needs fewer still gives every released line.
        yield from (f"{command} needs at most {count} values" for count in range(len(required), 4))
    for short, long, value in re.findall(r"^ +(?:(-\w), )?(--[\w-]+)( <)?", section(text, "Options"), re.MULTILINE):
        yield from (f"{command} {flag}{' VALUE' if value else ''}" for flag in (short, long) if flag)
    for values in re.findall(r"\[possible values: ([^]]*)]", text):
        yield from (f"{command} accepts {value.strip()}" for value in values.split(","))
    for verb in re.findall(r"^  (\S+)", section(text, "Commands"), re.MULTILINE):
        if verb != "help":
            yield from usage(binary, [*verbs, verb])


def section(text: str, heading: str) -> str:
    return text.partition(f"\n{heading}:\n")[2].partition("\n\n")[0]


def keys(value: Json, path: str) -> Iterator[str]:
    """Each key within a value, with the kind of value that it has."""
    if isinstance(value, list):
        for item in value:
            yield from keys(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}" if key in CONTENT else f"{path}.{key}: {type(item).__name__}"
            if key not in CONTENT:
                yield from keys(item, f"{path}.{key}")


class Tour:
    """Runs verbs in a scratch folder, and notes the keys that each prints."""

    def __init__(self, binary: Path, folder: Path) -> None:
        self.command = [str(binary), "--project", "content", "--json"]
        self.folder = folder
        self.facts: set[str] = set()

    def reading(self, *source: str) -> "Tour":
        """The same tour, on another project or on packs."""
        other = copy.copy(self)
        other.command = [self.command[0], *source, "--json"]
        return other

    def run(self, verb: str, *arguments: str, status: int = 0) -> list[Json]:
        command = [*self.command, *verb.split(), *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        if done.returncode != status:
            raise SystemExit(f"`asset {verb} {' '.join(arguments)}` gave status {done.returncode}\n{done.stderr}")
        return [self.note(verb, line) for line in done.stdout.splitlines()]

    def note(self, verb: str, line: str) -> Json:
        row = json.loads(line)
        self.facts |= {f"asset {verb} --json prints {key}" for key in keys(row, "")}
        return row

    def write(self, file: str, text: str) -> None:
        (self.folder / file).write_text(text)

    def write_asset(self, name: str, **members: Json) -> None:
        self.write(f"content/main/assets/{name}.asset.json", json.dumps({"id": name, **members}))

    def remove_asset(self, name: str) -> None:
        (self.folder / f"content/main/assets/{name}.asset.json").unlink()

    def draw(self, file: str, width: int) -> None:
        """Writes a grey TGA of one row."""
        header = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, width, 0, 1, 0, 8, 0]
        (self.folder / file).write_bytes(bytes(header + [9] * width))


def edit_assets(tour: Tour) -> None:
    tour.run("init")
    tour.remove_asset("Nitro")
    tour.run("sync")
    tour.run("types")
    tour.run("new", "Track", "--id", "alps")
    tour.run("derive", "BulletVehicle", "--id", "rally")
    tour.run("set", "rally", "boost", "2")
    tour.run("revert", "rally", "boost")
    tour.run("reset", "alps")
    tour.run("reparent", "rally", "BulletVehicle")
    tour.run("rename", "rally", "Rally Car")
    tour.run("move", "rally", "Cars")
    tour.run("exclude", "alps")
    tour.run("restore", "alps")
    tour.run("list")
    tour.run("remove", "alps")


def follow_references(tour: Tour) -> None:
    tour.run("unused")
    tour.write_asset("odd", type="Track", prototype=5)
    pickups = [{"$asset": name} for name in ["Nitro", "gone", "odd"]]
    tour.write_asset("moon", type="Track", data={"laps": 1, "weather": "Clear", "briefing": "", "pickups": pickups})
    tour.run("deps", "moon")
    tour.run("check", status=1)
    tour.remove_asset("odd")
    tour.remove_asset("moon")


def work_as_a_team(tour: Tour) -> None:
    subprocess.run(["git", "init", "--quiet"], cwd=tour.folder, check=True)
    tour.run("install-git")
    for side, laps in [("base", 1), ("ours", 2), ("theirs", 3)]:
        tour.write(f"{side}.json", json.dumps({"id": "alps", "type": "Track", "data": {"laps": laps}}))
    tour.write("broken.json", "{")
    tour.run("diff", "base.json", "ours.json")
    tour.run("diff", "base.json", "broken.json")
    tour.run("merge", "base.json", "ours.json", "theirs.json", status=1)
    tour.run("table export", "BulletVehicle", "cars.csv")
    tour.write("cars.csv", "id,boost\nrally,1\n")
    tour.run("table import", "BulletVehicle", "cars.csv")


def import_media(tour: Tour) -> None:
    tour.run("formats")
    tour.write("tile.obj", TILE + "o Wall\nf 3 2 1\n")
    scene = tour.run("import", "tile.obj")[0]
    tour.run("show", scene["entity"])
    tour.write("tile.obj", TILE)
    tour.run("reimport")
    mesh = tour.run("list", "--type", "std.CreationGraph", "Floor")[0]["id"]
    tour.run("set", mesh, "nodes.balls", '{"$type": "Spheres"}')
    tour.run("reimport", status=1)
    tour.run("revert", mesh, "nodes.balls")
    tour.write("broken.png", "no image")
    tour.run("import", "broken.png", status=1)

    project = json.loads((tour.folder / "content/asset-project.json").read_text())
    tour.write("content/asset-project.json", json.dumps(project | {"confirm_reimport": ["std.Texture"]}))
    tour.draw("grey.tga", 2)
    texture = tour.run("import", "grey.tga")[0]["id"]
    tour.run("export", texture, "grey.png")
    tour.draw("grey.tga", 3)
    tour.run("reimport")
    tour.run("reimport", "--yes")


def restructure(tour: Tour) -> None:
    tour.write("fjord.yaml", "{laps: 2, weather: Clear, briefing: '', pickups: []}")
    tour.run("adopt", "Track", "fjord.yaml")
    tour.run("derive", "fjord", "--id", "ice")
    tour.run("origin", "ice", "laps")
    tour.run("derive", "ice", "--id", "thaw")
    tour.run("replace-references", "ice", "fjord")
    tour.run("set", "rally", "wheels[spare]", '{"name": "spare", "radius": 1}')
    tour.run("rename-item", "rally", "wheels[spare]", "fifth")
    for name in ["hut", "tent"]:
        tour.run("new", "std.Entity", "--id", name)
    tour.run("set", "hut", "children.door", '{"$prototype": "tent"}')
    tour.run("child duplicate", "hut", "children.door")
    tour.run("child rename", "hut", "children.door", "gate")
    tour.run("child replace", "hut", "children.gate", "tent")
    tour.run("child unpack", "hut", "children.gate")
    tour.run("set", "hut", "children.wall", "{}")
    tour.run("child move", "hut", "children.gate", "children.wall")
    tour.run("render", "hut", "hut.png")
    tour.run("recover")
    tour.run("prune", "--dry-run")


def ship(tour: Tour) -> None:
    tour.run("keygen", "sign", "studio.key")
    tour.run("pack", "game.pack")
    tour.run("verify", "game.pack")
    tour.run("pack", "game.pack", "--report", "--name", "game", "--version", "1")


def mod(tour: Tour) -> None:
    packages = [{"name": "game", "pack": "../game.pack"}, {"name": "main"}]
    for name, laps in [("long", "9"), ("short", "1")]:
        (tour.folder / name / "main/assets").mkdir(parents=True)
        tour.write(f"{name}/asset-project.json", json.dumps({"packages": packages}))
        modder = tour.reading("--project", name)
        modder.run("patch", "fjord")
        modder.run("set", "fjord", "laps", laps)
        modder.run("list", "--patches")
        modder.run("pack", f"{name}.pack", "--requires", "game", "--after", "game")
    player = tour.reading("--pack", "game.pack", "--pack", "long.pack", "--pack", "short.pack")
    player.run("conflicts")
    player.run("origin", "fjord", "laps")


def watch(tour: Tour) -> None:
    command = ["timeout", "60", *tour.command, "watch"]
    with subprocess.Popen(command, cwd=tour.folder, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or []:
            event = tour.note("watch", line).get("event")
            if event == "watching":
                tour.run("set", "rally", "boost", "3")
            elif event == "changed":
                process.terminate()
                return
