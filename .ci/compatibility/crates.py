"""The facts about the published crates: their features, their API and the versions that it names."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from api import Api
from signatures import Json

# What a shipped game builds, where an item must not move behind a feature.
LIGHT = ["asset-core", "asset-registry-derive", "asset-registry", "asset-import"]


def facts(checkout: Path, released: set[str], is_recording: bool) -> Iterator[str]:
    listing = subprocess.check_output(["cargo", "metadata", "--no-deps", "--format-version", "1"], cwd=checkout)
    workspace = json.loads(listing)
    packages = {package["name"]: package for package in workspace["packages"] if package["publish"] is None}
    if not is_recording:
        # A new crate has nothing to keep, and would turn on features of the others.
        packages = {name: package for name, package in packages.items() if is_released(name, released)}
    features = [f"{name}/{feature}" for name, package in packages.items() for feature in package["features"]]
    yield from (f"feature {feature}" for feature in features)
    for name, package in packages.items():
        for feature in package["features"]:
            yield from (f"feature {name}/{feature} enables {other}" for other in sorted(enabled_by(package, feature)))

    # Only the released features are on, so that an item which moves behind a new one is missed.
    features = [feature for feature in features if is_recording or f"feature {feature}" in released]
    output = Path(workspace["target_directory"]) / "doc"
    released_paths = {fact.split()[1] for fact in released if fact.startswith("path ")}
    full = Api.read(document(checkout, output, list(packages), features), released_paths)
    yield from full.facts()
    yield from named_versions(full, packages)

    light = Api.read(document(checkout, output, LIGHT, []), released_paths)
    yield from (f"without features: {fact}" for fact in light.facts() if fact.startswith(("path ", "fn ")))


def is_released(package: str, released: set[str]) -> bool:
    return f"module {package.replace('-', '_')}" in released


def enabled_by(package: Json, feature: str) -> set[str]:
    direct = {other for other in package["features"][feature] if other in package["features"]}
    return direct.union(*(enabled_by(package, other) for other in direct))


def document(checkout: Path, output: Path, packages: list[str], features: list[str]) -> list[Path]:
    """Has rustdoc write JSON. Its warnings, such as a broken link, are errors when all features are on."""
    files = [output / f"{package.replace('-', '_')}.json" for package in packages]
    for file in files:
        file.unlink(missing_ok=True)
    flags = "-Z unstable-options --output-format json " + ("-D warnings" if features else "-A warnings")
    environment = os.environ | {"RUSTDOC": str(Path(__file__).with_name("rustdoc")), "RUSTDOCFLAGS": flags}
    command = ["cargo", "doc", "--quiet", "--locked", "--lib", "--no-deps", "--no-default-features"]
    command += [f"--package={package}" for package in packages]
    command += [f"--features={feature}" for feature in features]
    subprocess.run(command, cwd=checkout, env=environment, check=True)
    return files


def named_versions(api: Api, packages: dict[str, Json]) -> Iterator[str]:
    """A type of egui 0.38 is not that of 0.39, though the two are spelt alike."""
    for name, package in packages.items():
        for dependency in package["dependencies"]:
            used = (name.replace("-", "_"), dependency["name"].replace("-", "_"))
            if dependency["kind"] is None and used in api.foreign_crates:
                major, minor, *_ = f"{dependency['req']}.0".lstrip("^=").split(".")
                yield f"{name} names {dependency['name']} {f'0.{minor}' if major == '0' else major}"
