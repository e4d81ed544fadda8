PYTHON ?= python3
VENV ?= .venv
REPO ?= .
BENCHMARKS ?= scan agreement szz labelling risk findings suspects topics app faults waiting webhooks pages commands action
BIN := $(VENV)/bin

.PHONY: install run serve test lint contract test-services bench pins

install: $(VENV)/.with-study

run: install
	@$(BIN)/emblem report --repo "$(REPO)"

serve: install
	@exec $(BIN)/emblem serve

test: $(VENV)/.with-test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.with-dev $(VENV)/.with-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs npm, which fetches GitHub's schemas.
contract: $(VENV)/.with-test
	$(BIN)/pytest -m contract

# Needs Chromium and PostgreSQL.
test-services: $(VENV)/.with-dev $(VENV)/.with-test
	$(BIN)/pytest -m "browser or postgres"

bench: $(VENV)/.with-dev $(VENV)/.with-test
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit; done

# Needs uv.
pins:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --upgrade \
		--no-header --no-annotate --quiet --output-file constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Emblem needs Python 3.11 or newer")'
	@$(PYTHON) -m venv $(VENV)

$(VENV)/.with-%: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into $(VENV)" >&2
	@$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[study,$*]" >&2
	@$(BIN)/python -m compileall -q bot models
	@touch $@ $(VENV)/.with-study
