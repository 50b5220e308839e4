# Each target first makes the environment that it needs, in .venv. PYTHON must be 3.11 or newer.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench check-install check-full-disk fuzz

demo: .venv/installed
	$(BIN)/likewise demo $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	data=$$(mktemp -d) && trap 'rm -r "$$data"' EXIT && \
		LIKEWISE_DATA=$$data $(BIN)/python manage.py makemigrations --check --dry-run

bench: .venv/installed-dev .venv/potato/installed .venv/crowd-kit/installed
	$(BIN)/python -m benchmarks $(ARGS)

check-install: .venv/installed-dev
	$(BIN)/python -m tests.checks.installing

check-full-disk: .venv/installed-dev
	$(BIN)/python -m tests.checks.full_disk

fuzz: .venv/installed-dev
	$(BIN)/pip install --quiet --editable '.[fuzz]'
	$(BIN)/python -m tests.checks.fuzzing $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Likewise needs Python 3.11 or newer: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[dev]'
	touch $@

# The peers that benchmarks measure against, each apart so that it keeps its own dependencies.
.venv/potato/installed: PEER = potato-annotation==2.12.1
.venv/crowd-kit/installed: PEER = crowd-kit==1.4.2
.venv/potato/installed .venv/crowd-kit/installed: | $(BIN)/pip
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install $(PEER)
	touch $@
