PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt
AXE := .venv/npm/node_modules/axe-core/axe.min.js
PARALLEL := --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

.PHONY: run test test-postgres lint

run: .venv/installed
	$(BIN)/sumbench serve --demo $(ARGS)

test: .venv/installed-dev $(AXE)
	$(BIN)/python -m pytest $(PARALLEL) $(ARGS)

# `make test` runs only the concurrency tests on PostgreSQL. This runs the whole suite there.
test-postgres: .venv/installed-dev $(AXE)
	$(BIN)/python -m tests.services --ignore tests/test_postgres.py $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	touch $@ .venv/installed

# Without npm the accessibility tests are skipped, as the browser tests are without Chromium.
$(AXE): Makefile | $(BIN)/python
	-npm install --prefix .venv/npm --no-save --ignore-scripts --no-audit axe-core@4.14.1 && touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv
