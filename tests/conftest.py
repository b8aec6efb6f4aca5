import gc
import os
import time
from dataclasses import replace
from functools import cache

import pytest
from filelock import FileLock
from hypothesis import settings
from kit import Folder

from spanhouse.demo.scenario import write_project
from spanhouse.pipeline import build
from spanhouse.pipeline.lifecycle import ties
from spanhouse.project import loader, template_cache, templates, yaml_files
from spanhouse.project.files import find_files

FOLDERS, SUFFIXES = ("models", "seeds", "tests", "macros", "sql"), (".sql", ".yml", ".yaml", ".csv")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _own_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("SPANHOUSE_STORE", raising=False)
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        # Hundreds of commands are started, and each would compile the package again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture(autouse=True, scope="session")
def _quick_commands():
    """What one run of the command does once, a process that runs thousands need not do each time."""
    gc.freeze()
    gc.set_threshold(100_000)
    read_once = cache(yaml_files.read_yaml)
    compiled = {}

    def compile_once(environment, text, label):
        if (text, label) not in compiled:
            compiled[text, label] = template_cache.compile_built_in(environment, text, label)
        return compiled[text, label]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(templates, "compile_built_in", compile_once)
        patch.setattr(loader, "read_yaml", lambda file: (read_once if file.is_built_in else yaml_files.read_yaml)(file))
        yield


@pytest.fixture(autouse=True, scope="session")
def _projects_loaded_once():
    """Hundreds of commands run in one of a few projects, and loading one is a third of a quick build."""
    load, loaded = loader.load_project, {}

    def load_once(settings, variables=None, clock=None, **options):
        own = [file for file in find_files(settings.root, FOLDERS, SUFFIXES) if not file.is_built_in]
        if variables or settings.vars or any(file.path.suffix != ".sql" or "run_started" in file.text for file in own):
            return load(settings, variables, clock, **options)
        key = (
            repr(replace(settings, root=None, store=None)),
            repr(options),
            *((file.label, file.text) for file in own),
        )
        if key not in loaded:
            loaded[key] = load(settings, variables, clock, **options)
        return replace(loaded[key], settings=settings)

    with pytest.MonkeyPatch.context() as patch:
        for module in (loader, build, ties):
            patch.setattr(module, "load_project", load_once)
        yield


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "project")


@pytest.fixture
def quick(folder):
    return folder.with_quick_models()


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's project, built. Tests must leave it as it is."""
    own = tmp_path_factory.getbasetemp()
    path = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "demo"
    # The first of pytest's workers to need it builds it for all.
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            built = Folder(path)
            write_project(built.path, time.time())
            built.with_views().run("build", "exports", "--threads", 2)
    return Folder(path, settings=None)


@pytest.fixture(scope="session")
def moto():
    from buckets import moto_server

    with moto_server() as port:
        yield port


@pytest.fixture(scope="session")
def seaweed(tmp_path_factory):
    from buckets import seaweed_server

    with seaweed_server(tmp_path_factory.mktemp("seaweed")) as port:
        yield port


@pytest.fixture
def bucket(request, monkeypatch, tmp_path):
    """A new bucket in moto, or in the server that the test's parameter names, and an empty cache."""
    from buckets import KEY_ID, SECRET_KEY, Bucket, proxy_for

    for name in [name for name in os.environ if name.startswith("AWS_") and name != "AWS_EC2_METADATA_DISABLED"]:
        monkeypatch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, str(tmp_path / "aws-config"))
    made = Bucket(request.getfixturevalue(getattr(request, "param", "moto")))
    with proxy_for(made) as port:
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{port}")
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY_ID)
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET_KEY)
        monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        yield made
