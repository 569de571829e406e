"""A temporary project, driven through the `asset` binary."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def project_with(binary: str, art: str) -> Iterator[Callable[..., list[str]]]:
    """Imports `art`, and gives a function that runs a verb and returns its lines of JSON."""
    with tempfile.TemporaryDirectory() as project:

        def asset(*arguments: str) -> list[str]:
            command = [binary, "--project", project, "--json", *arguments]
            return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()

        asset("init")
        asset("import", art)
        yield asset
