PYTHON ?= python3
BIN := .venv/bin
DATA_FOLDER = $(or $(DATA),$(error Give the data folder as DATA=DIR))

.PHONY: setup demo test lint format bench fuzz pins

setup: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	scripts/get-spacy-model $(BIN)/python
	touch $@

demo: setup
	$(BIN)/ontograft demo

# Tests start hundreds of commands, and each would compile the source where Python may write no bytecode.
test: setup
	$(BIN)/python -m compileall -q kg learners consumers web
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: setup
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

.peers/.installed: benchmarks/peers.txt
	$(PYTHON) -m venv .peers
	.peers/bin/python -m pip install --quiet --requirement benchmarks/peers.txt
	touch $@

bench: setup .peers/.installed
	$(BIN)/python benchmarks/install.py
	$(BIN)/python benchmarks/import_speed.py --data $(DATA_FOLDER)
	$(BIN)/python benchmarks/scale.py --data $(DATA_FOLDER)
	$(BIN)/python benchmarks/crashes.py
	$(BIN)/python benchmarks/soak.py --data $(DATA_FOLDER)
	$(BIN)/python benchmarks/round_trip.py --data $(DATA_FOLDER)
	for script in merges pull_requests patterns; do $(BIN)/python benchmarks/$$script.py --data $(DATA_FOLDER) || exit; done
	$(BIN)/python benchmarks/reasoning.py --data $(DATA_FOLDER)
	$(BIN)/python benchmarks/gate_agreement.py
	$(BIN)/python benchmarks/workbench.py --data $(DATA_FOLDER)
	$(BIN)/python benchmarks/sparql.py --data $(DATA_FOLDER)
	$(BIN)/python benchmarks/lookup.py --data $(DATA_FOLDER) --peers .peers
	$(BIN)/python benchmarks/instance_data.py --data $(DATA_FOLDER) --peers .peers --patience 200
	$(BIN)/python benchmarks/hidden_names.py --data $(DATA_FOLDER)
	$(BIN)/python benchmarks/annotation.py --data $(DATA_FOLDER) --peers .peers --keep .peers/kept
	for script in worth_model first_page part_of; do \
		$(BIN)/python benchmarks/$$script.py --data $(DATA_FOLDER) --keep .peers/kept || exit; done
	for script in placement later_terms alignment sentences abbreviations re_ddbn_paper abi_paper fine_tuning \
		learning_speed classification clustering translation_terms translation_gru; do \
		$(BIN)/python benchmarks/$$script.py --data $(DATA_FOLDER) || exit; done

fuzz: setup
	$(BIN)/python benchmarks/fuzz_obo.py --data $(DATA_FOLDER)

# Pins the newest versions that pyproject.toml allows, keeping torch where it is.
pins:
	scratch=$$(mktemp -d) && $(PYTHON) -m venv $$scratch && \
	$$scratch/bin/pip install --quiet "$$(grep ^torch== constraints.txt)" '.[dev]' && \
	$$scratch/bin/pip freeze --exclude ontograft | sed 's/+cpu$$//' > constraints.txt; rm -rf $$scratch
