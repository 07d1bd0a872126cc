PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
PIP := $(BIN)/python -m pip install --constraint constraints.txt

.PHONY: run test lint bench install

run: $(INSTALLED)
	@$(BIN)/litetui

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(INSTALLED)
	@$(PIP) --quiet --editable ".[bench]"
	$(BIN)/python tests/benchmarks/speed.py

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"litetui needs Python 3.11 or later. Name one with: make PYTHON=python3.12")'
	@echo "[1/4] Making a virtual environment in $(VENV)"
	@$(PYTHON) -m venv $(VENV)
	@echo "[2/4] Installing llama.cpp"
	@$(BIN)/python scripts/install_llama.py
	@echo "[3/4] Installing litetui, torch and the training libraries (a large download)"
	@$(PIP) --editable ".[train,dev]"
	@echo "[4/4] Compiling the evaluator, which is done only once"
	@$(BIN)/litetui run data/examples/primes.prooflite >/dev/null
	@$(BIN)/litetui backtest data/examples/crossover.stratlite \
		--candles data/candles/synthetic-1h.csv >/dev/null
	@touch $@
