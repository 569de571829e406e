"""Fails if something that a release offered has gone or changed.

usage: python3 .ci/compatibility check DEMO_BINARY
       python3 .ci/compatibility record DEMO_BINARY [CHECKOUT]

DEMO_BINARY is the command line with the demo's types. `record` adds the facts of a checkout to the
files in `released`, and is run once for each release.
"""

import sys
from pathlib import Path

import command_line
import crates

HERE = Path(__file__).resolve().parent


def main(verb: str, binary: str, checkout: str = str(HERE.parent.parent)) -> int:
    broken = 0
    for name in ["command-line", "api"]:
        file = HERE / "released" / f"{name}.txt"
        released = set(file.read_text().splitlines())
        if name == "api":
            current = set(crates.facts(Path(checkout), released, is_recording=verb == "record"))
        else:
            current = set(command_line.facts(Path(binary).resolve()))
        lost = sorted(released - current)
        for fact in lost:
            print(f"no longer true: {fact}")
        print(f"{name}: {len(released) - len(lost)} of {len(released)} released facts hold")
        broken += len(lost)
        if verb == "record":
            file.write_text("".join(f"{fact}\n" for fact in sorted(released | current)))
    return 1 if broken else 0


if len(sys.argv) < 3 or sys.argv[1] not in ("check", "record"):
    sys.exit(__doc__)
sys.exit(main(*sys.argv[1:]))
