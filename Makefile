PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow lint bench docs

demo: .venv/.installed
	$(BIN)/spanhouse demo

# A file stays on one worker, so that the builds its tests share are made once.
test: .venv/.installed-dev
	$(BIN)/pytest -q -n auto --dist loadfile -m 'not slow'

test-slow: .venv/.installed-dev
	$(BIN)/pytest -q -n auto --dist loadfile -m slow

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.installed
	$(BIN)/python bench/run.py

docs: .venv/.installed
	$(BIN)/spanhouse describe --format markdown > docs/tables.md

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch .venv/.installed $@
