# The pages' sources are in pages/. Only building and linting them needs Node.

.PHONY: pages lint-pages bench-pages

pages: pages/node_modules/.package-lock.json  ## Build the pages into functions/web/built.
	cd pages && npm run --silent build

lint-pages: pages/node_modules/.package-lock.json  ## Lint, type-check, and fail on stale built files.
	cd pages && npm run --silent lint

pages/node_modules/.package-lock.json: pages/package-lock.json
	cd pages && npm ci --silent

bench-pages: .venv/.dev  ## The first load, its requests and its photos, on a slow phone. JSON=file, DATA=folder.
	$(BIN)/python -m benchmarks.pages $(if $(JSON),--json "$(JSON)") $(if $(DATA),--data "$(DATA)")
