"""Runs inside Blender, and writes the open file as GLB.

`places.json` says where the files that it names have been put. What the importer must know goes to `notes.json`.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import-not-found]

OUTPUT = Path(sys.argv[-1])
PLACES: dict[str, str] = json.loads(OUTPUT.with_name("places.json").read_text(encoding="utf-8"))
EXPORTED_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "ARMATURE", "EMPTY", "CAMERA", "LIGHT"}

wanted: set[str] = set()
warnings: list[str] = []


def reference_to(owner: Any) -> str:
    """The path of an image or a library, from the open file's folder unless it is absolute."""
    path: str = owner.filepath.replace("\\", "/")
    if not path.startswith("//"):
        return path
    whole: str = bpy.path.abspath(path, library=owner.library)
    return os.path.relpath(whole, os.path.dirname(bpy.data.filepath)).replace("\\", "/")


def relocate(owner: Any) -> bool:
    """Leads it to its copy, or asks for one. True if it now has another path."""
    reference = reference_to(owner)
    if reference in PLACES.values():
        return False
    if reference not in PLACES:
        wanted.add(reference)
        return False
    if os.path.normpath(bpy.path.abspath(owner.filepath, library=owner.library)) == PLACES[reference]:
        return False
    owner.filepath = PLACES[reference]
    return True


def relocate_files() -> None:
    for name in [library.name for library in bpy.data.libraries]:
        library = bpy.data.libraries.get(name)
        if library and not library.packed_file and relocate(library) and os.path.isfile(library.filepath):
            library.reload()
    for image in bpy.data.images:
        if image.users and image.filepath and not image.packed_file and image.source != "GENERATED":
            relocate(image)


def apply_modifiers() -> None:
    """The exporter's own way of doing so loses shape keys."""
    skins = [own for thing in bpy.data.objects for own in thing.modifiers if own.type == "ARMATURE"]
    shown = [skin for skin in skins if skin.show_viewport]
    for skin in shown:
        skin.show_viewport = False
    graph = bpy.context.evaluated_depsgraph_get()
    results = []
    for thing in bpy.data.objects:
        modifiers = [own for own in thing.modifiers if own.type != "ARMATURE" and own.show_viewport]
        if thing.type != "MESH" or not modifiers:
            continue
        evaluated = thing.evaluated_get(graph)
        if thing.data.shape_keys or not evaluated.is_evaluated:
            cause = "has shape keys" if thing.data.shape_keys else "is disabled or in another scene"
            warnings.append(f"`{thing.name}` {cause}, so its modifiers are left out")
            continue
        mesh = bpy.data.meshes.new_from_object(evaluated, preserve_all_data_layers=True, depsgraph=graph)
        results.append((thing, mesh))
    for thing, mesh in results:
        name = thing.data.name
        if thing.data.users == 1 and not thing.data.library:
            thing.data.name = f"{name} before modifiers"
        mesh.name = name
        thing.data = mesh
    for skin in shown:
        skin.show_viewport = True


def is_hidden(thing: Any) -> bool:
    """Only the open scene's objects count. Those of a library or another scene show wherever they are used."""
    if thing.name not in bpy.context.scene.objects:
        return bool(thing.hide_render)
    is_rendered = any(not collection.hide_render for collection in thing.users_collection)
    return bool(thing.hide_render or not is_rendered or not thing.visible_get())


def hidden_objects() -> list[str]:
    """In Blender a child does not hide with its parent, and in a scene it does."""
    names = []
    for thing in filter(is_hidden, bpy.data.objects):
        if all(map(is_hidden, thing.children_recursive)):
            names.append(thing.name)
        elif thing.type not in {"EMPTY", "ARMATURE"}:
            warnings.append(f"`{thing.name}` is hidden, but shows because its children do")
    return names


def note_what_is_left_out() -> None:
    for thing in bpy.data.objects:
        if thing.users and thing.type not in EXPORTED_TYPES:
            warnings.append(f"`{thing.name}` is of the kind {thing.type}, of which only the place is kept")
        if thing.particle_systems:
            warnings.append(f"the particles of `{thing.name}` are left out")
        if any(own.type == "NODES" for own in thing.modifiers):
            warnings.append(f"of the geometry nodes of `{thing.name}`, only realised meshes are kept")
    for material in bpy.data.materials:
        nodes = material.node_tree.nodes if material.users and material.node_tree else []
        kinds = {node.type for node in nodes if any(output.is_linked for output in node.outputs)}
        if any(kind.startswith("TEX_") and kind not in {"TEX_IMAGE", "TEX_COORD"} for kind in kinds):
            warnings.append(f"the procedural textures of `{material.name}` are left out; bake them")


def export() -> None:
    options = {
        "export_extras": True,
        "export_cameras": True,
        "export_lights": True,
        "export_all_influences": True,
        "use_mesh_edges": True,
        "use_mesh_vertices": True,
    }
    # Each version of Blender has other options.
    known = bpy.ops.export_scene.gltf.get_rna_type().properties.keys()
    options = {name: value for name, value in options.items() if name in known}
    bpy.ops.export_scene.gltf(filepath=str(OUTPUT), export_format="GLB", **options)


def main() -> None:
    if not bpy.data.filepath:
        sys.exit("the file could not be opened")
    relocate_files()
    notes: dict[str, Any] = {"wanted": sorted(wanted), "warnings": warnings}
    if not wanted:
        if bpy.context.object and bpy.context.object.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        units = bpy.context.scene.unit_settings
        notes["unit"] = 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")
        notes["hidden"] = hidden_objects()
        note_what_is_left_out()
        apply_modifiers()
        export()
    OUTPUT.with_name("notes.json").write_text(json.dumps(notes), encoding="utf-8")


main()
