# Every target sets up what it needs, in .venv. You need only Python 3.11 or later, git and make.
# The targets serve and lint also need Node.js 20 or later, with npm.

ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif

OLDEST := build/oldest-pytest
OLDEST_BIN := $(OLDEST)/$(notdir $(BIN))

KATA ?= poker
CARD ?= omaha

.PHONY: replay pair mutate site serve test test-unit test-slow test-oldest-pytest lint bench robustness pictures

replay: .venv/has-tool
	@if [ -e .git ]; then $(BIN)/kata tags; else echo "No .git here, so no tags."; fi
	@$(BIN)/kata replay $(KATA)

pair: .venv/has-tool
	@if [ -e practice/$(CARD)/.git ]; then echo "Your practice is waiting: cd practice/$(CARD)"; \
	else $(BIN)/kata start $(KATA) practice/$(CARD) --feature $(CARD); fi
	@echo "If the shell does not know kata yet, first run: . $(BIN)/activate"

mutate: .venv/has-tool
	@mkdir -p build
	@$(BIN)/kata mutate $(KATA) --html build/$(KATA)-mutants.html

site: .venv/has-tool
	@$(BIN)/kata site build/site

serve: .venv/has-tool
	@$(BIN)/kata serve

# Pytest compiles each plugin's package anew, so only the one that is needed is loaded.
test-unit: .venv/has-test
	PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 $(BIN)/pytest --quiet -p xdist --numprocesses=auto --maxprocesses=4 \
		--dist=loadfile tests/unit kata

test: .venv/has-test
	$(BIN)/pytest --quiet --numprocesses=auto --dist=worksteal

test-slow: .venv/has-test .venv/has-lint
	$(BIN)/pytest --quiet --numprocesses=auto --dist=worksteal -m slow

# A user's project may have pytest 8.0, and the worker runs in it.
test-oldest-pytest: $(OLDEST)/has-test
	$(OLDEST_BIN)/pytest --quiet --numprocesses=auto --dist=worksteal tests/shell/runner \
		tests/shell/mutation/test_swapping.py tests/shell/mutation/test_batches.py

lint: .venv/has-lint web/node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd web && npm run --silent lint

bench: .venv/has-test .venv/has-bench
	$(BIN)/python -m tests.benchmarks $(ONLY)

robustness: .venv/has-test .venv/has-robustness
	$(BIN)/python -m tests.robustness $(ONLY)

pictures: .venv/has-test
	$(BIN)/python -m tests.pictures

.venv/has-tool: pyproject.toml
	@echo "Setting up .venv. This takes a minute, once."
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one: make PYTHON=python3.12 ...")'
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@$(BIN)/python -m compileall -q kata
	@touch $@

.venv/has-%: .venv/has-tool
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@

web/node_modules/.package-lock.json: web/package.json web/package-lock.json
	@cd web && npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error

$(OLDEST)/has-test: pyproject.toml
	@$(PYTHON) -m venv $(OLDEST)
	@$(OLDEST_BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[test]"
	@$(OLDEST_BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps pytest==8.0.0
	@touch $@
