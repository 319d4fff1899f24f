# The pages' sources are in pages/. Only these targets need Node.

.PHONY: pages lint-pages

pages: pages/node_modules/.package-lock.json  ## Build the pages into functions/web/built.
	cd pages && npm run --silent build

lint-pages: pages/node_modules/.package-lock.json  ## Lint, type-check, and fail on stale built files.
	cd pages && npm run --silent lint

pages/node_modules/.package-lock.json: pages/package-lock.json
	cd pages && npm ci --silent
