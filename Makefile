PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint requirements.lock
COMPILE := $(BIN)/python -m compileall -q shared services

.PHONY: install demo test lint bench chaos lock browser

install: .venv/.product

demo: install
	@$(BIN)/touchline demo

test: .venv/.dev browser
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

bench: .venv/.bench
	@$(BIN)/python -m benchmarks $(ARGS)

chaos: .venv/.dev
	@$(BIN)/python -m tests.faults.chaos $(ARGS)

# Pins what pyproject.toml asks for. ARGS=--upgrade moves every pin.
lock: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock $(ARGS)

# The dashboard's tests use the system's Chromium, or else Playwright's own.
browser: .venv/.dev
	@command -v chromium >/dev/null \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -qqy chromium >/dev/null; } \
		|| $(BIN)/playwright install chromium

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv==0.14.0

.venv/.product: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) --editable .
	@$(COMPILE)
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) --editable '.[$*]'
	@$(COMPILE)
	@touch $@
