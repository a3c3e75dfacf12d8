# make          sets up .venv and solves a bundled instance
# make install  only sets up .venv, or rebuilds it after a kernel has changed
# make develop  adds what the tests and the linters need
# make test     runs the tests
# make lint     runs ruff and mypy
# make clean    removes .venv and the tour

# The version in .python-version if it is installed, since every dependency has a wheel for it.
PINNED := python$(shell cat .python-version)
PYTHON ?= $(shell $(PINNED) --version >/dev/null 2>&1 && echo $(PINNED) || echo python3)
VENV := .venv
BIN := $(VENV)/bin
TOUR := board12000.tour

# The extra that suits the NVIDIA driver, if there is one; `make CUDA=` takes none.
# CUDA 13 needs driver 580 and compute capability 7.5, and CUDA 12 driver 525; the kernels need 7.0.
CUDA := $(shell nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null | awk -F, \
	'NR == 1 && $$1 + 0 >= 525 && $$2 + 0 >= 7 { print ($$1 + 0 >= 580 && $$2 + 0 >= 7.5 ? "cuda13" : "cuda12") }')

SOURCES := pyproject.toml CMakeLists.txt $(shell find kernels -type f)
INSTALLED := $(VENV)/installed$(CUDA)
DEVELOPING := $(VENV)/developing$(CUDA)
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: solve install develop test lint clean

solve: $(INSTALLED)
	$(BIN)/gpu-aco solve instances/board12000.tsp --time 10 -o $(TOUR)

install: $(INSTALLED)

develop: $(DEVELOPING)

test: $(DEVELOPING)
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lint: $(DEVELOPING)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

clean:
	rm -rf $(VENV) $(TOUR)

# The target is pip because a failed `venv` leaves a python behind.
$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(INSTALLED): $(SOURCES) | $(BIN)/pip
	$(PIP_INSTALL) --editable ".$(if $(CUDA),[$(CUDA)])"
	@touch $@

# tsplib95 comes without its dependencies, because it would hold networkx at version 2.
$(DEVELOPING): $(SOURCES) | $(BIN)/pip
	$(PIP_INSTALL) --editable ".[test,lint,bench,$(or $(CUDA),nvrtc)]"
	$(PIP_INSTALL) --no-deps tsplib95
	@touch $@ $(INSTALLED)
