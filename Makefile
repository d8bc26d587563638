PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test browser weights

demo: .venv/.installed
	@$(BIN)/gistline examples/meeting.vtt

test: .venv/.installed-dev browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses 2 --dist loadfile

# The page's tests need Chromium: the system's, Debian's where we may install it, or else Playwright's own.
browser: .venv/.installed-dev
	@command -v chromium >/dev/null \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -qq -y --no-install-recommends chromium; } \
		|| $(BIN)/playwright install chromium

# CORPORA is a folder of public corpora; see docs/training.md.
weights: .venv/.installed-dev
	$(BIN)/python -m gistline.training.recipe $(CORPORA)
	$(BIN)/python -m gistline.training.recipe $(CORPORA) --fast

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@ .venv/.installed
