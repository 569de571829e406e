"""Runs the built-in converters for real: a `.blend` that is saved under `asset watch`, and files for assimp.

usage: converters.py DEMO_ASSET_BINARY
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from expectation import expect

LIBRARY = """
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.mesh.primitive_plane_add()
bpy.context.object.name = "Rug"
props = bpy.data.collections.new("Props")
props.objects.link(bpy.context.object)
props.use_fake_user = True
bpy.ops.wm.save_as_mainfile(filepath=art + "/library/props.blend")
"""
ROOM = """
bpy.ops.wm.save_as_mainfile(filepath=art + "/rooms/room.blend")
crate = bpy.data.objects["Cube"]
crate.modifiers.new("Twice", "ARRAY").relative_offset_displace[0] = 2
crate["Nitro.factor"] = 2
bpy.data.objects["Light"].hide_render = True
image = bpy.data.images.new("wood", 4, 4)
image.filepath_raw, image.file_format = art + "/textures/wood.png", "PNG"
image.save()
tree = crate.active_material.node_tree
node = tree.nodes.new("ShaderNodeTexImage")
node.image = bpy.data.images.load(art + "/textures/wood.png")
tree.links.new(node.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
with bpy.data.libraries.load(art + "/library/props.blend", link=True) as (_, linked):
    linked.collections = ["Props"]
holder = bpy.data.objects.new("Props", None)
holder.instance_type, holder.instance_collection = "COLLECTION", linked.collections[0]
bpy.context.scene.collection.objects.link(holder)
script = bpy.data.texts.new("startup.py")
script.write(f"open({art!r} + '/script-ran', 'w')")
script.use_module = True
bpy.ops.file.make_paths_relative()
bpy.ops.wm.save_mainfile()
"""
EDIT = """
bpy.ops.wm.open_mainfile(filepath=art + "/rooms/room.blend", use_scripts=False)
crate = bpy.data.objects["Cube"]
crate.name, crate.location.z, crate["Nitro.factor"] = "Crate", 3, 2.5
bpy.ops.mesh.primitive_cone_add()
bpy.ops.wm.save_mainfile()
"""
PLY = """ply
format ascii 1.0
element vertex 4
property float x
property float y
property float z
element face 1
property list uchar int vertex_indices
end_header
0 0 0
1 0 0
1 1 0
0 1 0
4 0 1 2 3
"""


def wait_until(what: str, has_happened: Callable[[], bool]) -> None:
    end = time.monotonic() + 120
    while not has_happened():
        if time.monotonic() > end:
            sys.exit(f"waited in vain for {what}")
        time.sleep(0.2)


class Studio:
    def __init__(self, binary: str, folder: Path) -> None:
        self.art = folder / "art"
        self.project = folder / "content"
        self.command = [binary, "--project", str(self.project), "--json"]
        for path in ["art/library", "art/rooms", "art/textures", "content"]:
            (folder / path).mkdir(parents=True)
        self.asset("init")

    def asset(self, *arguments: str) -> list[Any]:
        run = subprocess.run([*self.command, *arguments], check=True, stdout=subprocess.PIPE, text=True)
        return [json.loads(line) for line in run.stdout.splitlines()]

    def blender(self, code: str) -> None:
        script = f"import bpy\nart = {str(self.art)!r}\n{code}"
        command = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python-expr", script]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def blend_under_watch(studio: Studio) -> None:
    studio.blender(LIBRARY)
    studio.blender(ROOM)
    report = studio.asset("import", str(studio.art / "rooms/room.blend"))[0]
    expect("the triangles of two cubes and a plane", report["facts"]["triangles"], 26)
    sources = studio.project / "main/sources"
    copies = sorted(path.name for path in sources.rglob("*.*") if not path.name.startswith("."))
    expect("the copied sources", copies, ["props.blend", "room.blend", "wood.png"])
    image = studio.asset("show", report["id"])[0]["data"]["images"][0]
    expect("the image", (image["file"], image["image"]["width"]), ("../textures/wood.png", 4))

    studio.asset("new", "std.Entity", "--id", "level")
    studio.asset("set", "level", "children.room", json.dumps({"$prototype": report["entity"]}))
    studio.asset("set", "level", 'children.room.children.Cube.components["std.Render"].is_hidden', "true")

    def children() -> Any:
        return studio.asset("show", "level")[0]["data"]["children"]["room"]["children"]

    lights = [child["components"].get("std.Light") for child in children().values()]
    expect("whether the lights are hidden", [light["is_hidden"] for light in lights if light], [True])
    with subprocess.Popen([*studio.command, "watch"], stdout=subprocess.DEVNULL) as watch:
        try:
            studio.blender(EDIT)
            wait_until("the cone", lambda: "Cone" in children())
        finally:
            watch.terminate()
    expect("the level's override", children()["Cube"]["components"]["std.Render"]["is_hidden"], True)
    expect("the custom property", children()["Cube"]["components"]["Nitro"]["factor"], 2.5)
    world = studio.asset("show", "level")[0]["world"]["children.room.children.Cube"]
    expect("the crate's height", world[3][1], 3)
    expect("whether the file's script ran", (studio.art / "script-ran").exists(), False)


def assimp_formats(studio: Studio) -> None:
    (studio.art / "quad.ply").write_text(PLY)
    for extension in ["3ds", "x"]:
        command = ["assimp", "export", "quad.ply", f"quad.{extension}"]
        subprocess.run(command, cwd=studio.art, check=True, stdout=subprocess.DEVNULL)
    for extension in ["ply", "3ds", "x"]:
        report = studio.asset("import", str(studio.art / f"quad.{extension}"))[0]
        expect(f"the triangles of the {extension}", report["facts"]["triangles"], 2)


with tempfile.TemporaryDirectory() as scratch:
    studio = Studio(sys.argv[1], Path(scratch))
    blend_under_watch(studio)
    assimp_formats(studio)
    print("Blender and assimp convert as they should")
