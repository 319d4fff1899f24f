.PHONY: simulate

simulate: .venv/.dev  ## 1,000 seeds under faults. SEED=n replays one; with RUNS=n it is the first.
	@$(BIN)/python -m tests.simulator $(if $(SEED),--seed $(SEED)) $(if $(RUNS),--runs $(RUNS)) $(ARGS)
