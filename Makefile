# Each target first sets up whatever is missing, in .venv.
PYTHON ?= $(shell command -v python3.11 || command -v python3.12 || echo python3)
PORT ?= 5000
export PATH := $(CURDIR)/.venv/bin:$(PATH)
BIN := .venv/bin

.PHONY: run reproduce test test-slow test-paper lint bench slurm ui results pictures parser setup lock

run: setup  ## The whole pipeline on the bundled sample
	$(BIN)/snakemake --cores 8 --config preset=sample

reproduce: setup  ## The whole pipeline under the preset in params.yaml
	$(BIN)/snakemake --cores 8

test: lint run  ## Linters, the sample pipeline, unit tests and workflow scenarios
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m "not slow"

test-slow: setup  ## The longest workflow scenarios, and test-paper
	$(BIN)/pytest --numprocesses 2 -m slow

test-paper: setup  ## The whole paper preset, with tiny models, on small files in the official formats
	$(BIN)/pytest -m slow tests/workflow/test_paper_preset.py

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: run  ## Against the peers, on an idle machine. NAMES="compare steer" runs some
	$(BIN)/snakemake --cores 8 corpora results/cpu/selfexplain/sst2/model/pellucid.json --config preset=cpu
	$(BIN)/python -m benchmarks $(NAMES)

slurm: setup  ## The sample through a Slurm of one node, which is started and stopped here
	bash scripts/with_slurm.sh $(BIN)/snakemake $(TARGET) --profile profiles/slurm --config preset=sample threads=1 \
		--slurm-no-account --slurm-status-command squeue --slurm-init-seconds-before-status-checks 2

ui: setup  ## Compare runs in MLflow
	$(BIN)/pellucid ui --port $(PORT)

results: setup  ## Redraw reports/cpu/index.html from its tables, and fill those of the README and the manual
	$(BIN)/python scripts/write_results.py

pictures: setup  ## Redraw those in the README and the manual
	bash scripts/draw_pictures.sh

parser: setup  ## Retrain the chart parser, and put its weights in the package
	$(BIN)/snakemake --cores 8 chart_parser --config preset=cpu
	cp results/cpu/chart_parser/model/* src/pellucid/parsing/chart_weights/

setup: .venv/installed
	@bash scripts/build_kenlm.sh .venv
	@git rev-parse --git-dir >/dev/null 2>&1 || $(BIN)/dvc config --local core.no_scm true

.venv/installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info[:2] in [(3, 11), (3, 12)] or sys.exit("Pellucid needs Python 3.11 or 3.12. Name one: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --requirement requirements.lock
	$(BIN)/python -m pip install --no-deps --no-build-isolation --editable .
	touch $@

lock: setup  ## Pin what .venv holds now, after a change of dependencies
	{ echo "# Written by 'make lock'. scripts/build_kenlm.sh installs kenlm, which needs a build setting."; \
	  $(BIN)/python -m pip freeze --exclude-editable --exclude kenlm | grep -Ev '^(nvidia-|cuda-|triton)' | sed 's/+cpu$$//'; \
	} > requirements.lock
