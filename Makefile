PYTHON ?= python3
VENV ?= .venv
WORKERS ?= auto
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
KERNEL_TESTS := $(patsubst %,tests/games/test_%.py,chess draughts mnk schnapsen conformance perft_tables) \
	$(patsubst %,tests/brains/test_%.py,interpreter layers networks learned policy resnet) \
	tests/arena/events/test_matches.py tests/arena/play/test_conditions.py \
	tests/search/test_alpha_beta.py tests/search/test_mcts.py tests/stress/test_fuzzing.py

.PHONY: demo test test-long test-bounds lint docs benchmark

# Each demo breeds afresh, in a folder of its own.
demo: RUN := runs/demo-$(shell date +%Y%m%d-%H%M%S)
demo: $(VENV)/installed
	$(BIN)/plybreed train gomoku-scripts --minutes 1 --out $(RUN)
	@echo
	$(BIN)/plybreed show $(RUN)
	@printf '\nNow play it:\n  %s\n' '$(BIN)/plybreed play gomoku,size=10 $(RUN)'

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -n $(WORKERS) -m "not long"

test-long: $(VENV)/installed-dev
	$(BIN)/pytest -q -n $(WORKERS) -m long

# Light optimisation lets the kernels, with their bounds checks, compile sooner.
test-bounds: $(VENV)/installed-dev
	NUMBA_OPT=1 NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q -n $(WORKERS) $(KERNEL_TESTS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The manual, as a site in site/. Its reference pages are written from the code.
docs: $(VENV)/installed-dev
	$(BIN)/python docs/generate.py
	$(BIN)/mkdocs build --strict

benchmark: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks.speed.sweep

$(VENV)/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	@echo "Installing plybreed into $(VENV)"
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) -e .
	@touch $@

$(VENV)/installed-dev: $(VENV)/installed requirements-dev.txt
	$(INSTALL) -r requirements-dev.txt
	@touch $@
