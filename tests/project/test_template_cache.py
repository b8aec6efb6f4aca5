import tempfile

import jinja2
import pytest

from spanhouse.project import template_cache


@pytest.fixture
def temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    template_cache._folder.cache_clear()
    yield tmp_path
    template_cache._folder.cache_clear()


def rendered(text):
    environment = jinja2.Environment()
    code = template_cache.compile_built_in(environment, text, "(built-in) a.sql")
    return jinja2.Template.from_code(environment, code, {}).render()


def test_a_template_is_compiled_once_for_each_text(temporary_folder, monkeypatch):
    assert [rendered("{{ 1 + 1 }}"), rendered("{{ 1 + 2 }}")] == ["2", "3"]
    monkeypatch.delattr(jinja2.Environment, "compile")
    assert [rendered("{{ 1 + 1 }}"), rendered("{{ 1 + 2 }}")] == ["2", "3"]


@pytest.mark.parametrize("kept_bytes", [0, 20, 200])
def test_a_damaged_cache_changes_nothing(temporary_folder, kept_bytes):
    rendered("{{ 1 + 1 }}")
    [file] = temporary_folder.glob("*/*.cache")
    file.write_bytes(file.read_bytes()[:kept_bytes])
    assert rendered("{{ 1 + 1 }}") == "2"


def test_a_folder_that_is_not_the_users_own_is_not_used(temporary_folder, monkeypatch):
    monkeypatch.setattr("os.getuid", lambda: 54321)
    assert rendered("{{ 1 + 1 }}") == "2"
    assert list(temporary_folder.glob("*/*")) == []
