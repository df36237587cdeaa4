PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint clean

# Derive, check and typeset the course; then check what was typeset.
# Then fill a copy of a lecturer's own notes, check it, and compile it if TeX is installed.
demo: $(READY)
	$(BIN)/symderive build derivations -o build
	$(BIN)/symderive check --strict build/article.tex
	mkdir -p build/filled
	cp docs/examples/regression.tex build/filled/
	$(BIN)/symderive fill build/filled/regression.tex
	$(BIN)/symderive check --strict build/filled/regression.tex
	if command -v latexmk >/dev/null; then \
	  latexmk -norc -cd -pdf -silent build/filled/regression.tex >/dev/null && \
	  ! grep Overfull build/filled/regression.log; \
	else echo "TeX is not installed, so build/filled/regression.tex is not compiled"; fi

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
