"""Fails if something that a release offered has gone or changed.

usage: python3 .ci/compatibility check|record PART...

A part is `api`, `command-line`, `asset-bevy` or `asset-macroquad`. `command-line` runs `demo-asset`
from the target folder, so build that first. `record` adds today's facts to the files in `released`,
and is run once for each release.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import command_line
import crates

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parent.parent
PARTS = ["api", "command-line", *crates.ADAPTERS]


def facts(part: str, released: set[str], is_recording: bool) -> Iterator[str]:
    if part == "api":
        return crates.framework_facts(CHECKOUT, released, is_recording)
    if part == "command-line":
        return command_line.facts(crates.Workspace.at(CHECKOUT).target / "debug" / "demo-asset")
    return crates.adapter_facts(CHECKOUT, part, released, is_recording)


def main(verb: str, parts: list[str]) -> int:
    broken = 0
    for part in parts:
        file = HERE / "released" / f"{part}.txt"
        released = set(file.read_text().splitlines())
        current = set(facts(part, released, is_recording=verb == "record"))
        lost = sorted(released - current)
        for fact in lost:
            print(f"no longer true: {fact}")
        print(f"{part}: {len(released) - len(lost)} of {len(released)} released facts hold")
        broken += len(lost)
        if verb == "record":
            file.write_text("".join(f"{fact}\n" for fact in sorted(released | current)))
    return 1 if broken else 0


if len(sys.argv) < 3 or sys.argv[1] not in ("check", "record") or not set(sys.argv[2:]) <= set(PARTS):
    sys.exit(__doc__)
sys.exit(main(sys.argv[1], sys.argv[2:]))
