PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test integration lint bench

demo: .venv/has-core
	$(BIN)/scrapefit demo

test: .venv/has-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --scrapefit tests configs fixtures

integration: .venv/has-integration
	tests/integration/install-servers
	$(BIN)/pytest tests/integration

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-benchmark
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-core: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
