PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint clean

# Derive, check and typeset the course; then check what was typeset.
demo: $(READY)
	$(BIN)/symderive build derivations -o build
	$(BIN)/symderive check --strict build/article.tex

test: $(READY)
	$(BIN)/python -m pytest -n auto -rs

lint: $(READY)
	$(BIN)/python -m pip install --quiet --editable ".[lint]"
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

clean:
	rm -rf .venv build

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	$(BIN)/python -m compileall -q symderive
	touch $@
