"""Lints each published crate without features, and with each one alone."""

import json
import subprocess
from typing import Any


def published() -> list[dict[str, Any]]:
    command = ["cargo", "metadata", "--no-deps", "--format-version", "1"]
    packages = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["packages"]
    # `.ci/bevy` lints the adapter, whose features need a sound library and a later Rust.
    return [package for package in packages if package["publish"] is None and package["name"] != "asset-bevy"]


def lint(package: str, feature: str) -> None:
    print(f"{package} with [{feature}]", flush=True)
    choice = ["--package", package, "--no-default-features", "--features", feature]
    subprocess.run(["cargo", "clippy", "--quiet", "--locked", *choice, "--", "-D", "warnings"], check=True)


for package in published():
    for feature in ["", *sorted(set(package["features"]) - {"default"})]:
        lint(package["name"], feature)
