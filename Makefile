PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SOURCES := $(shell find lib -name '*.py')
# The public articles that docs/quality.md lists. Only `models`, `quality` and `bench` read them.
DATA ?= ../shared/data
MODELS ?= lib/storytree/models
SUMMARIES := $(DATA)/summaries/cnndm-train.parquet $(DATA)/summaries/cnndm-validation.parquet
ROUNDUPS := $(DATA)/roundups/natural.parquet $(DATA)/roundups/topical.parquet $(SUMMARIES) \
	$(DATA)/summaries/xsum.parquet $(DATA)/summaries/orangesum-fr.parquet

.PHONY: demo test test-system lint bench quality models dist

demo: $(VENV)/.base $(VENV)/.fresh
	$(BIN)/storytree run examples/articles.jsonl --tables build/demo --keep publisher,published,topic
	$(BIN)/storytree sql --tables build/demo \
		"SELECT title, is_roundup, size(stories) AS stories, summary FROM articles ORDER BY published LIMIT 6"

test: lint $(VENV)/.fresh
	$(BIN)/pytest -q -m "not system"

test-system: $(VENV)/.dev $(VENV)/.fresh
	$(BIN)/pytest -q -m system

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/.dev $(VENV)/.fresh
	$(BIN)/python -m benchmarks --data $(DATA) $(ONLY)

quality: $(VENV)/.dev $(VENV)/.fresh
	PATH="$(abspath $(BIN)):$$PATH" benchmarks/quality.sh $(DATA)

models: $(VENV)/.dev $(VENV)/.fresh
	$(BIN)/storytree train summaries $(SUMMARIES) --balance-column outlet -o $(MODELS)/summaries
	$(BIN)/storytree train boundaries $(ROUNDUPS) -o $(MODELS)/boundaries
	$(BIN)/storytree train roundups $(ROUNDUPS) -o $(MODELS)/roundups \
		--set boundaries.model=$(MODELS)/boundaries

# A wheel, and an archive from which executors need nothing but Python. Spark brings pyspark.
dist: $(BIN)/python
	rm -rf dist build/lib build/executors
	$(BIN)/python -m pip wheel -q --no-deps -w dist .
	$(BIN)/python -m pip install -q --target build/executors "$$(ls dist/*.whl)$(if $(EXTRAS),[$(EXTRAS)])"
	rm -rf build/executors/pyspark* build/executors/py4j* build/executors/bin
	tar -cf - -C build/executors . | gzip -1 > dist/storytree-executors.tar.gz

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "storytree needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: setup.py pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q --disable-pip-version-check -e .
	touch $@

$(VENV)/.dev: setup.py pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q --disable-pip-version-check -e '.[dev]'
	touch $@ $(VENV)/.base

# numba's cache notices a change in a function's own file, but not in those of what it calls.
$(VENV)/.fresh: $(SOURCES) | $(BIN)/python
	@find lib -name '*.nb[ic]' -delete
	@touch $@
