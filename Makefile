BIN := .venv/bin

# Labelled pages and their scorers, which are not part of the project: see docs/figures.md.
LABELLED ?= ../shared
# Unpacked Debian packages, for their changelogs: see benchmarks/listings/README.md.
DEBIAN ?= /

.PHONY: demo test lint accuracy weights agreement bench

demo: .venv/installed
	$(BIN)/unrender build data/resumes --topic resume --out out

test: .venv/installed
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

accuracy: .venv/installed
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/accuracy.py $(LABELLED) $(ARGS)

agreement: .venv/installed
	$(BIN)/python benchmarks/browser.py $(LABELLED)/corpora $(ARGS)

weights: .venv/installed
	$(BIN)/python benchmarks/weights $(LABELLED) $(ARGS)
	$(BIN)/python benchmarks/listings/labels.py $(LABELLED)/corpora build/listings --debian $(DEBIAN)
	$(BIN)/python benchmarks/fields $(LABELLED) build/listings

# The peers are large, so they get an environment of their own.
bench: build/bench/installed
	build/bench/bin/python benchmarks/speed $(LABELLED) $(ARGS)

build/bench/installed: pyproject.toml
	python3 -m venv build/bench
	build/bench/bin/pip install --quiet --editable '.[bench]'
	touch $@

# mypy finds packages by folder name, so it is shown the checkout under the name it installs as.
lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/typed/unrender
	ln -sfn $(CURDIR)/config $(CURDIR)/flows $(CURDIR)/tasks build/typed/unrender/
	MYPYPATH=build/typed $(BIN)/mypy -p unrender.config -p unrender.tasks -p unrender.flows

.venv/installed: pyproject.toml
	test -d .venv || python3 -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
