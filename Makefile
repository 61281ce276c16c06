PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
NATIVE := $(shell find pipeline/engine/native -name '*.cpp' -o -name '*.h')

.PHONY: book test lint format setup lock clean

book: setup
	$(BIN)/sudoku-press book --title "Sudoku Sampler" \
		--level easy:24 --level medium:24 --level hard:24 --level expert:12 \
		--printer kdp --trim 6x9 --out book

test: setup
	@$(BIN)/python -m compileall -q pipeline workers migrations  # The tests start the program many times.
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 4 --dist worksteal

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	@$(BIN)/clang-format --dry-run --Werror $(NATIVE)

format: setup
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format --quiet .
	@$(BIN)/clang-format -i $(NATIVE)

setup: $(VENV)/built

$(VENV)/locked: requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -r requirements.lock
	touch $@

# An editable install lists the modules, so it is made again when a migration is added too.
$(VENV)/built: $(VENV)/locked pyproject.toml pipeline/engine/native/CMakeLists.txt $(NATIVE) $(wildcard migrations/versions/*.py)
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m pip install --quiet --no-build-isolation --no-deps --editable .
	touch $@

# Needs uv, whose output holds no index addresses.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --extra dev pyproject.toml -o requirements.lock

clean:
	rm -rf $(VENV) build book
