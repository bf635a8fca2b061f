PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
# Containers often set this. Every command would then compile simlab's modules anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test slow-tests lint notebooks benchmark docs sample weights card-study

demo: $(VENV)/.product
	$(BIN)/simlab demo
	$(BIN)/simlab review into-the-woods
	$(BIN)/simlab review woodlands

test: $(VENV)/.dev
	$(BIN)/python -m pytest -n 2 --dist worksteal -m "not slow"

slow-tests: $(VENV)/.dev
	$(BIN)/python -m pytest -n 2 -m slow

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

notebooks: $(VENV)/.dev
	$(BIN)/simlab notebooks

benchmark: $(VENV)/.dev
	$(INSTALL) -e ".[benchmark]"
	$(BIN)/python benchmarks/run.py $(SECTIONS)

# The draft's flaws: Ferry is too strong, Custom House is dead, and Salt Pan combines with Smokehouse.
SALTMARSH_DRAFT := examples/saltmarsh.py --set components.market=examples/saltmarsh_draft.csv
card-study: $(VENV)/.product
	$(BIN)/simlab cards $(SALTMARSH_DRAFT)
	$(BIN)/simlab cards $(SALTMARSH_DRAFT) --pairs

# The draft once more, with an edge for the first seat too. Then the sound list.
.PHONY: planted-review verdicts reviews
planted-review: $(VENV)/.product
	$(BIN)/simlab review $(SALTMARSH_DRAFT) --set seat.1.coins=3
	$(BIN)/simlab review examples/saltmarsh.py

verdicts: $(VENV)/.product
	$(BIN)/python benchmarks/verdicts.py $(SECTIONS)

reviews: $(VENV)/.product
	$(BIN)/python benchmarks/reviews.py $(SECTIONS)

.PHONY: learner
learner: $(VENV)/.product
	$(BIN)/python benchmarks/learner.py $(SECTIONS)

.PHONY: table-games
table-games: $(VENV)/.product
	$(INSTALL) -e ".[benchmark]"
	$(BIN)/python benchmarks/table_games.py $(SECTIONS)

.PHONY: installs
installs: | $(BIN)/python
	.ci/try-installs

.PHONY: fit-coverage
fit-coverage: $(VENV)/.dev
	PYTHONPATH=tests $(BIN)/python benchmarks/fit_coverage.py

docs: $(VENV)/.dev
	$(BIN)/python docs/generate.py

.PHONY: manual
manual: $(VENV)/.dev
	$(BIN)/python docs/try_commands.py $(PAGES)

sample: $(VENV)/.dev
	rm -rf runs/sample runs/skill reports/sample
	$(BIN)/simlab demo --out runs/sample
	$(BIN)/simlab run does-seat-matter-at-every-skill.toml --out runs/skill
	$(BIN)/simlab report runs/sample runs/skill --out reports/sample/report.md

weights: $(VENV)/.dev
	$(BIN)/python -m simlab.games.into_the_woods.weights

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing simlab into $(VENV). This takes a minute or two."
	$(INSTALL) -e .
	touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing simlab and its test tools into $(VENV). This takes a few minutes."
	$(INSTALL) -e ".[dev]"
	touch $@
