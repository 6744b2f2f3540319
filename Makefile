PYTHON ?= python3
BIN := .venv/bin
DATA ?= ../shared/data

.PHONY: demo test lint proto benchmark lock

# Quoted by the shell, so that any file name works.
export PHOTO
demo: .venv/device
	@$(BIN)/woundgauge demo $${PHOTO:+"$$PHOTO"} $(SCALE)

test: .venv/all
	$(BIN)/pytest

lint: .venv/all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint proto

proto: .venv/all
	$(BIN)/python -m grpc_tools.protoc -Iproto --python_out=services --pyi_out=services \
		proto/woundgauge/v1/*.proto

benchmark: .venv/all
	$(BIN)/python verification/benchmarks/speed.py $(DATA)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/device: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/all: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[lab,dev]'
	@touch $@ .venv/device
