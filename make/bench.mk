RIG_PARTS := counting serving cold wide
.PHONY: bench $(RIG_PARTS:%=bench-%) lost-updates bench-lost-updates bench-publish publish-wide publish-others bench-page lint-bench

BENCH := $(BIN)/python -m benchmarks
BENCH_BUILD := .aws-sam/bench
BENCH_RESULTS := benchmarks/results
PARTS := cold counting serving pages methods roll lost-updates wide
LAMBDA_PIP = $(BIN)/pip --python $(LAMBDA_PYTHON) install --quiet --disable-pip-version-check
AS_BUILT = --python $(LAMBDA_PYTHON) --build $(BENCH_BUILD) $(if $(DATA),--data "$(DATA)")
TO_JSON = $(if $(JSON),--json "$(JSON)")

bench: $(BENCH_BUILD)/.layer $(BENCH_BUILD)/.usual-kit  ## Speed and cost beside the rivals. JSON=file, DATA=folder.
	$(BENCH) run counting serving cold $(AS_BUILT) $(TO_JSON)

bench-cold: $(BENCH_BUILD)/.usual-kit
bench-wide: .venv/.bench
$(RIG_PARTS:%=bench-%): bench-%: $(BENCH_BUILD)/.layer  ## One part alone.
	$(BENCH) run $* $(AS_BUILT) $(TO_JSON)

lost-updates bench-lost-updates: .venv/.tally  ## Five ways to update a shared item. UPDATES=1000 runs it in full.
	$(BENCH) run lost-updates $(TO_JSON) $(if $(UPDATES),--updates $(UPDATES))

publish = for part in $(filter $(1),$(PARTS)); do \
	$(MAKE) -o $(BENCH_BUILD)/.layer bench-$$part JSON=$(BENCH_RESULTS)/$$part.json UPDATES=1000 || exit; done

# The parts that need both cores, or an idle one, go first. Then the wide pass gets one core.
bench-publish: $(BENCH_BUILD)/.layer .venv/.bench  ## Run every part in full, or those in PARTS="…", and rewrite the docs' figures.
	+$(call publish,cold serving pages)
	$(MAKE) -j2 publish-wide publish-others
	$(MAKE) bench-page

publish-wide:
	+$(call publish,wide)

publish-others:
	+$(call publish,counting methods roll lost-updates)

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
