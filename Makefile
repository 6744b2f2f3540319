PYTHON ?= python3
BIN := .venv/bin
DATA ?= ../shared/data

.PHONY: demo test lint proto benchmark soak lock

# Quoted by the shell, so that any file name works.
override PHOTO := $(value PHOTO)
export PHOTO
demo: .venv/device
	@$(BIN)/woundgauge demo $${PHOTO:+"$$PHOTO"} $(SCALE)

test: .venv/all
	.ci/programs
	PATH="$$PATH:$(CURDIR)/.venv/tools/bin" $(BIN)/pytest

lint: .venv/all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint proto
	$(BIN)/buf breaking proto --against proto/released.binpb

# The image that later changes are checked against moves on only if this change breaks nothing.
proto: .venv/all
	$(BIN)/buf breaking proto --against proto/released.binpb
	$(BIN)/buf build proto --exclude-source-info -o proto/released.binpb
	$(BIN)/python -m grpc_tools.protoc -Iproto --python_out=services --pyi_out=services \
		proto/woundgauge/v1/*.proto

benchmark: .venv/all
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[benchmark]'
	$(BIN)/python verification/benchmarks/speed.py $(DATA)
	$(BIN)/python verification/benchmarks/inputs.py $(DATA)

soak: .venv/all
	PYTHONPATH=tests $(BIN)/python -m serving.soak
	PYTHONPATH=tests $(BIN)/python -X faulthandler -m serving.fuzz 60

lock:
	$(BIN)/pip freeze --exclude-editable > constraints.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/device: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/all: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[lab,dev]'
	@touch $@ .venv/device
