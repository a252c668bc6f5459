# Each target first sets up whatever is missing, in .venv.
# The first of these that runs. A version manager may have a stub for one that does not.
PYTHON ?= $(shell for name in python3.11 python3.12 python3.13 python3.14; do $$name -V >/dev/null 2>&1 && echo $$name && exit; done; echo python3)
PORT ?= 5000
export PATH := $(CURDIR)/.venv/bin:$(PATH)
BIN := .venv/bin

.PHONY: run reproduce test test-slow test-paper test-gpu lint bench slurm ui results pictures parser setup setup-run lock

run: setup-run  ## The whole pipeline on the bundled sample
	$(BIN)/snakemake --cores 8 --config preset=sample

reproduce: setup-run  ## The whole pipeline under the preset in params.yaml
	$(BIN)/snakemake --cores 8

test: lint run  ## Linters, the sample pipeline, unit tests and workflow scenarios
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m "not slow"

test-slow: setup  ## The longest workflow scenarios, and test-paper
	$(BIN)/pytest --numprocesses 2 -m slow

test-paper: setup  ## The whole paper preset, with tiny models, on small files in the official formats
	$(BIN)/pytest -m slow tests/workflow/test_paper_preset.py

test-gpu: setup  ## Every path that runs on a GPU, with no network. Without a GPU, on a simulated one
	HF_HUB_OFFLINE=1 $(BIN)/pytest --verbose tests/gpu

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: setup run  ## Against the peers, on an idle machine. NAMES="compare steer" runs some
	$(BIN)/snakemake --cores 8 corpora results/cpu/selfexplain/sst2/model/pellucid.json --config preset=cpu
	$(BIN)/python -m benchmarks $(NAMES)

slurm: setup-run  ## The sample through a Slurm of one node, which is started and stopped here
	bash scripts/with_slurm.sh $(BIN)/snakemake $(TARGET) --profile profiles/slurm --config preset=sample threads=1 \
		--slurm-no-account --slurm-status-command squeue --slurm-init-seconds-before-status-checks 2

ui: setup-run  ## Compare runs in MLflow
	$(BIN)/pellucid ui --port $(PORT)

results: setup  ## Redraw reports/cpu/index.html from its tables, and fill those of the README and the manual
	$(BIN)/python scripts/write_results.py

pictures: setup  ## Redraw those in the README and the manual
	bash scripts/draw_pictures.sh

parser: setup-run  ## Retrain the chart parser, and put its weights in the package
	$(BIN)/snakemake --cores 8 chart_parser --config preset=cpu
	cp results/cpu/chart_parser/model/* src/pellucid/parsing/chart_weights/

setup: setup-run .venv/installed-dev  ## And what the tests and the benchmarks need

setup-run: .venv/installed  ## What the commands and the pipeline need
	@bash scripts/build_kenlm.sh .venv
	@git rev-parse --git-dir >/dev/null 2>&1 || $(BIN)/dvc config --local core.no_scm true

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info[:2] <= (3, 14) or sys.exit("The locked packages need Python 3.11 to 3.14. Name one: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.lock pyproject.toml | $(BIN)/pip
	@bash scripts/prefer_cpu_torch.sh .venv
	$(BIN)/python -m pip install --requirement requirements.lock
	$(BIN)/python -m pip install --no-deps --editable .
	touch $@

.venv/installed-dev: requirements-dev.lock .venv/installed
	$(BIN)/python -m pip install --requirement requirements-dev.lock
	touch $@

# Versions that are locked already stay. KenLM needs a build setting, and which of torch's own packages are needed
# depends on its build, so they are left out.
LOCK := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command 'make lock' --extra pipeline --extra stanza
UNLOCKED := '^(kenlm|triton|nvidia-.*|cuda-.*)=='

lock: setup  ## Pin the dependencies for every system, after a change to them
	$(LOCK) --extra dev --output-file requirements-dev.lock
	$(LOCK) --constraint requirements-dev.lock --output-file requirements.lock
	for lock in requirements.lock requirements-dev.lock; do grep -Ev $(UNLOCKED) $$lock > $$lock.new; mv $$lock.new $$lock; done
