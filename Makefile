PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test weights

demo: .venv/.installed
	@$(BIN)/gistline examples/meeting.vtt

test: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q

# CORPORA is a folder of public corpora; see docs/training.md.
weights: .venv/.installed-dev
	$(BIN)/python -m gistline.training.recipe $(CORPORA)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@ .venv/.installed
