.PHONY: bench lost-updates bench-wide bench-publish bench-page lint-bench

BENCH := $(BIN)/python -m benchmarks
BENCH_BUILD := .aws-sam/bench
BENCH_RESULTS := benchmarks/results
LAMBDA_PIP = $(BIN)/pip --python $(LAMBDA_PYTHON) install --quiet --disable-pip-version-check
AS_BUILT = --python $(LAMBDA_PYTHON) --build $(BENCH_BUILD)
TO_JSON = $(if $(JSON),--json "$(JSON)")

bench: $(BENCH_BUILD)/.layer $(BENCH_BUILD)/.usual-kit  ## Speed and cost beside the rivals. JSON=file, DATA=folder.
	$(BENCH) goals $(AS_BUILT) $(TO_JSON) $(if $(DATA),--data "$(DATA)")

lost-updates: .venv/.tally  ## Five ways to update a shared item. UPDATES=1000 runs it in full.
	$(BENCH) lost-updates $(TO_JSON) $(if $(UPDATES),--updates $(UPDATES))

bench-wide: $(BENCH_BUILD)/.layer .venv/.bench  ## Every route and command, at a usual size and at ten times it.
	$(BENCH) wide $(AS_BUILT) $(TO_JSON)

bench-publish:  ## Run all three in full, and rewrite the figures in docs/benchmarks.md.
	$(MAKE) bench JSON=$(BENCH_RESULTS)/goals.json
	$(MAKE) lost-updates JSON=$(BENCH_RESULTS)/lost-updates.json UPDATES=1000
	$(MAKE) bench-wide JSON=$(BENCH_RESULTS)/wide.json
	$(MAKE) bench-page

bench-page: .venv/.bench  ## Only rewrite the figures, from benchmarks/results.
	$(BENCH) page

lint-bench: .venv/.dev .venv/.bench
	$(BIN)/mypy --exclude references benchmarks
	for handler in benchmarks/references/*/; do $(BIN)/mypy $$handler || exit; done

.venv/.bench: .venv/.tally
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[bench]'
	@touch $@

# The layer as `sam build` makes it, with its compiled libraries swapped for this machine's.
$(BENCH_BUILD)/.layer: .venv/.tally layers/core/requirements.txt $(shell find layers/core -name '*.py')
	rm -rf $(BENCH_BUILD)/layer
	$(BIN)/python layers/core/build.py $(BENCH_BUILD)/layer
	$(LAMBDA_PIP) --constraint layers/core/requirements.txt --upgrade --target $(BENCH_BUILD)/layer msgspec pillow
	@touch $@

$(BENCH_BUILD)/.usual-kit: .venv/.tally
	rm -rf $(BENCH_BUILD)/usual-kit
	$(LAMBDA_PIP) --constraint constraints.txt --target $(BENCH_BUILD)/usual-kit \
		aws-lambda-powertools aws-xray-sdk boto3 pydantic
	@touch $@
