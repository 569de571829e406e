"""The facts about the published crates: their features, their API and the versions that it names."""

import json
import os
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from api import Api
from signatures import Json

# What a shipped game builds, where an item must not move behind a feature.
LIGHT = ["asset-core", "asset-registry-derive", "asset-registry", "asset-import"]
# These build an engine, so the script of each checks it.
ADAPTERS = ["asset-bevy", "asset-macroquad"]


@dataclass
class Workspace:
    folder: Path
    target: Path
    published: dict[str, Json]

    @staticmethod
    def at(folder: Path) -> "Workspace":
        command = ["cargo", "metadata", "--no-deps", "--format-version", "1"]
        metadata = json.loads(subprocess.check_output(command, cwd=folder))
        published = {package["name"]: package for package in metadata["packages"] if package["publish"] is None}
        return Workspace(Path(metadata["workspace_root"]), Path(metadata["target_directory"]), published)


def framework_facts(checkout: Path, released: set[str], is_recording: bool) -> Iterator[str]:
    workspace = Workspace.at(checkout)
    # A new crate has nothing to keep, and would turn on features of the others.
    names = [name for name in workspace.published if is_recording or is_released(name, released)]
    names = [name for name in names if name not in ADAPTERS]
    return facts(workspace, names, LIGHT, released, is_recording)


def adapter_facts(checkout: Path, name: str, released: set[str], is_recording: bool) -> Iterator[str]:
    return facts(Workspace.at(checkout / name), [name], [name], released, is_recording)


def facts(
    workspace: Workspace, names: list[str], light_names: list[str], released: set[str], is_recording: bool
) -> Iterator[str]:
    packages = {name: workspace.published[name] for name in names}
    features = [f"{name}/{feature}" for name, package in packages.items() for feature in package["features"]]
    yield from (f"feature {feature}" for feature in features)
    for name, package in packages.items():
        for feature in package["features"]:
            yield from (f"feature {name}/{feature} enables {other}" for other in sorted(enabled_by(package, feature)))

    # Only the released features are on, so that an item which moves behind a new one is missed.
    features = [feature for feature in features if is_recording or f"feature {feature}" in released]
    released_paths = {fact.split()[1] for fact in released if fact.startswith("path ")}
    full = Api.read(document(workspace, names, features), released_paths)
    yield from full.facts()
    yield from named_versions(full, packages)

    light = Api.read(document(workspace, light_names, []), released_paths)
    yield from (f"without features: {fact}" for fact in light.facts() if fact.startswith(("path ", "fn ")))


def is_released(package: str, released: set[str]) -> bool:
    return f"module {package.replace('-', '_')}" in released


def enabled_by(package: Json, feature: str) -> set[str]:
    direct = {other for other in package["features"][feature] if other in package["features"]}
    return direct.union(*(enabled_by(package, other) for other in direct))


def document(workspace: Workspace, packages: list[str], features: list[str]) -> list[Path]:
    """Has rustdoc write JSON. Its warnings, such as a broken link, are errors when all features are on."""
    files = [workspace.target / "doc" / f"{package.replace('-', '_')}.json" for package in packages]
    for file in files:
        file.unlink(missing_ok=True)
    flags = "-Z unstable-options --output-format json " + ("-D warnings" if features else "-A warnings")
    environment = os.environ | {"RUSTDOC": str(Path(__file__).with_name("rustdoc")), "RUSTDOCFLAGS": flags}
    command = ["cargo", "doc", "--quiet", "--locked", "--lib", "--no-deps", "--no-default-features"]
    # Bevy's renderer states a later Rust than it needs.
    command += ["--ignore-rust-version"]
    command += [f"--package={package}" for package in packages]
    command += [f"--features={feature}" for feature in features]
    subprocess.run(command, cwd=workspace.folder, env=environment, check=True)
    return files


def named_versions(api: Api, packages: dict[str, Json]) -> Iterator[str]:
    """A type of egui 0.38 is not that of 0.39, though the two are spelt alike."""
    for name, package in packages.items():
        for dependency in package["dependencies"]:
            used = (name.replace("-", "_"), dependency["name"].replace("-", "_"))
            is_ours = "path" in dependency
            if dependency["kind"] is None and not is_ours and used in api.foreign_crates:
                major, minor, *_ = f"{dependency['req']}.0".lstrip("^=").split(".")
                yield f"{name} names {dependency['name']} {f'0.{minor}' if major == '0' else major}"
