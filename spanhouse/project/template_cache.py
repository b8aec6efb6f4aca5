"""Keeps the built-in templates compiled between runs, since compiling them takes longer than rendering them.

Jinja holds them in a temporary folder that it checks is this user's alone. Each is filed under its own text, so an
edit or an upgrade finds nothing stale. A project's files, settings and vars are never written there.
"""

from contextlib import suppress
from functools import cache
from pickle import UnpicklingError
from types import CodeType

import jinja2

from spanhouse import __version__


def compile_built_in(environment: jinja2.Environment, text: str, label: str) -> CodeType:
    name = f"spanhouse {__version__} jinja {jinja2.__version__} {text}"
    try:
        bucket = _folder().get_bucket(environment, name, label, text)
    except (RuntimeError, OSError, EOFError, UnpicklingError):
        # There is no folder to be trusted, or the file is damaged. Only time is lost.
        return environment.compile(text, label, label)
    if bucket.code is None:
        bucket.code = environment.compile(text, label, label)
        with suppress(OSError):
            _folder().set_bucket(bucket)
    return bucket.code


@cache
def _folder() -> jinja2.FileSystemBytecodeCache:
    return jinja2.FileSystemBytecodeCache(pattern="spanhouse-%s.cache")
