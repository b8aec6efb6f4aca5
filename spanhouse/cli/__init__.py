"""The `spanhouse` command. It parses arguments, calls the library and prints.

Each command imports what it needs when it runs, so that `--help` stays quick.
"""

import atexit
import gc
import io
import os
import sys

# Importing a module adds its commands to the group.
from spanhouse.cli import (  # noqa: F401
    compare,
    coverage,
    explore,
    export,
    findings,
    maintain,
    nightly,
    query,
    record,
    report,
    start,
    trace,
)
from spanhouse.cli.group import cli

__all__ = ["cli", "main"]


class _WithoutPandas:
    """Arrow imports pandas wherever it is installed, which takes as long as a small build. No command uses it."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name, name=name)


def main() -> None:
    # Start-up makes many objects and little garbage, and no command does linear algebra.
    gc.set_threshold(250_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.meta_path.insert(0, _WithoutPandas())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # Python would look through every object for garbage on its way out.
    atexit.register(gc.freeze)
    cli(prog_name="spanhouse")
