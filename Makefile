TOOL := scripts/tool
WITH_SERVERS := go run ./internal/testing/testenv/withservers
# Tests often wait for a server, so it takes one package more than there are cores to keep them busy.
PACKAGES_AT_ONCE := $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)
# `make lint` runs vet, so the tests need not spend minutes on it again.
GO_TEST := go test -vet=off -p $(PACKAGES_AT_ONCE)

# The release is one file with no C toolchain behind it.
GO_BUILD_ENV := CGO_ENABLED=0
GO_BUILD_FLAGS := -trimpath
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
DIST_NAME = fitledger-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)

# For example: make test-go PACKAGES=./store TESTFLAGS='-run Outbox -v'
PACKAGES ?= ./...
TESTFLAGS ?=

WEB_APP := web/static/app/index.html
WEB_PACKAGES := web/node_modules/.package-lock.json
WEB_SOURCES := $(shell find web/src/* web/public web/scripts web/worker -name generated -prune -o -print) web/index.html web/vite.config.ts

.DEFAULT_GOAL := build
.PHONY: bench bench-full help run build install dist test test-reshard test-cluster test-go test-race test-web soak lint lint-web format generate check-generated

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: build ## Serve with demo data
	exec bin/fitledger serve --demo --data fitledger-data

build: $(WEB_APP) ## Write bin/fitledger
	$(GO_BUILD_ENV) go build $(GO_BUILD_FLAGS) -o bin/fitledger ./cmd/fitledger

install: $(WEB_APP) ## Install fitledger into Go's bin directory
	$(GO_BUILD_ENV) go install $(GO_BUILD_FLAGS) ./cmd/fitledger

dist: $(WEB_APP) .cache/proto ## Write a release archive into dist/, for GOOS and GOARCH
	rm -rf dist/$(DIST_NAME)
	$(GO_BUILD_ENV) go build $(GO_BUILD_FLAGS) -ldflags '-s -w' -o dist/$(DIST_NAME)/ ./cmd/fitledger
	cp -R LICENSE README.md docs deploy $(wildcard *.example.yaml) dist/$(DIST_NAME)/
	$(TOOL) buf build --path api/fitledger --path .cache/proto/google/rpc/error_details.proto \
		--as-file-descriptor-set -o dist/$(DIST_NAME)/descriptors.binpb
	rm dist/$(DIST_NAME)/docs/*_test.go
	tar -C dist -czf dist/$(DIST_NAME).tar.gz $(DIST_NAME)
	rm -rf dist/$(DIST_NAME)

# The browser and LibreOffice come first, so that a machine that cannot get them fails before the long Go tests.
test: export FITLEDGER_TEST_REQUIRE_LIBREOFFICE = 1
test: chromium libreoffice test-go test-web ## Run every test on every engine

test-go: ## Run the Go tests alone
	$(WITH_SERVERS) $(GO_TEST) -timeout 20m $(TESTFLAGS) $(PACKAGES)

# The packages whose goroutines share state.
RACE_PACKAGES := ./analytics ./outbox ./server ./shardrouter ./store ./internal/reports ./internal/reports/comparison \
	$(foreach group,access files/importer jobs ledger operations/cluster operations/reconcile operations/reshard platform,./internal/$(group)/...)
# These walk through many cases, one call at a time. They would take the detector minutes, and other tests run the same code.
RACE_SKIPPED := TestAccess|TestNoChainOfGrantsWidensAScope|TestAfterAnyRenumberingARowReachesItsStudentOrIsRejected|TestADryRunPredictsTheImport
RACE_SKIPPED := $(RACE_SKIPPED)|TestAPartialRowReachesItsOwnStudentOrNobody|TestProblemsAreAllCountedButNotAllListed
RACE_SKIPPED := $(RACE_SKIPPED)|TestNoDifferenceOfAnalystsReportsGivesAWithheldGroup|TestEveryFigureEqualsAnIndependentCalculation
# SQLite's translated C keeps its data outside Go's heap, where the detector finds nothing, so only its driver is instrumented.
# That halves the time.
RACE_FLAGS := -race -gcflags=modernc.org/...=-race=false -gcflags=modernc.org/sqlite=-d=checkptr=0
# A test for every engine runs on MySQL alone, because the same goroutines serve each engine. Most other tests use SQLite.
RACE_FLAGS += -skip '^($(RACE_SKIPPED))$$|/^(sqlite|postgres)$$'

test-race: ## Run the packages that share state under the race detector, which needs a C compiler
	$(WITH_SERVERS) env CGO_ENABLED=1 $(GO_TEST) $(RACE_FLAGS) -timeout 30m $(TESTFLAGS) $(RACE_PACKAGES)

test-reshard: ## Run the resharding scenarios alone; `make test` includes them
	$(WITH_SERVERS) go test -count=1 $(TESTFLAGS) ./e2e/reshard

test-cluster: ## Run the analytics cluster's scenarios alone; `make test` includes them
	$(WITH_SERVERS) go test -count=1 $(TESTFLAGS) ./e2e/cluster

test-web: chromium build ## Run the browser tests alone
	npm --prefix web test

.PHONY: pictures
pictures: chromium build ## Retake the pictures in docs/images from the demo
	npm --prefix web run pictures

.PHONY: test-web-cluster
test-web-cluster: chromium build ## Run the browser tests against MySQL shards and an analytics cluster
	FITLEDGER_TEST_BINARY=$(CURDIR)/bin/fitledger $(WITH_SERVERS) go test -count=1 -timeout 1h -v -tags browser -run WebApp ./e2e/cluster

.PHONY: chromium
chromium: $(WEB_PACKAGES) ## Install a browser for the tests, unless there is one
	scripts/chromium install

.PHONY: libreoffice
libreoffice: ## Install LibreOffice Calc for the tests, unless it is there
	scripts/libreoffice install

# Five fresh deployments of each kind take 100 faults each, because refilling a lost copy takes longer as the data grows.
SOAK := go test -count 5 -timeout 3h -v ./e2e/faults -faults 100
.PHONY: soak-sqlite soak-mysql
soak: export FITLEDGER_TEST_SEED ?= random
soak: ## Run the crash tests with at least 1,000 faults, from new seeds
	$(MAKE) --jobs 2 --output-sync soak-sqlite soak-mysql

soak-sqlite:
	scripts/with-small-disk $(SOAK) -run CrashesOnSQLite

soak-mysql:
	$(WITH_SERVERS) $(SOAK) -run CrashesOnMySQL

bench: ## Measure speed beside baselines, for some minutes; BENCHFLAGS=-help lists the options
	cd bench && go run . $(BENCHFLAGS)

bench-full: ## Also measure memory, a flood from one caller, and growth to 20 million results
	cd bench && go run . -full $(BENCHFLAGS)

RELEASED_API := e2e/released/testdata/api.json

.PHONY: record-release
record-release: .cache/proto ## At a release, record the API and the names that later versions must keep
	go test -count=1 ./e2e/released -record
	$(TOOL) buf build api --exclude-source-info -o $(RELEASED_API)

# Cached findings name files by their full paths. Those of another checkout would escape this one's exclusions.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/.cache/golangci-lint
lint: .cache/proto lint-web ## Check Go, protobuf and web sources
	$(TOOL) buf lint api
	$(TOOL) buf breaking api --exclude-imports --against $(RELEASED_API)
	@# In one workspace, what both modules import is analysed once.
	cd .cache && rm -f go.work && go work init .. ../bench
	GOWORK=$(CURDIR)/.cache/go.work $(TOOL) golangci-lint run ./... ./bench/...

lint-web: $(WEB_PACKAGES) ## Check the web app alone
	npm --prefix web run lint

format: $(WEB_PACKAGES) ## Format Go and web sources
	$(TOOL) golangci-lint fmt
	npm --prefix web run format

check-generated: ## Fail if `make generate` changes anything
	@rm -rf .cache/api.before && mkdir -p .cache && cp -R api .cache/api.before
	@$(MAKE) --no-print-directory generate
	@diff -ru .cache/api.before api || { echo 'Generated code was stale. Commit what `make generate` has written.' >&2; exit 1; }

generate: .cache/proto ## Regenerate Go code and the OpenAPI documents from the protobuf sources
	$(TOOL) buf format --write api
	$(TOOL) buf build api
	rm -f api/fitledger/v1/*.pb.go api/fitledger/v1/*.pb.gw.go
	$(TOOL) buf generate
	mv .cache/openapi/fitledger.swagger.json api/openapi.json
	go run ./internal/tools/openapi3 <.cache/openapi/with_uploads.swagger.json >.cache/openapi/v3.json
	mv .cache/openapi/v3.json api/openapi.v3.json

$(WEB_APP): $(WEB_PACKAGES) $(WEB_SOURCES) api/openapi.v3.json internal/files/intake/messages.yaml
	npm --prefix web run build

$(WEB_PACKAGES): web/package-lock.json
	@command -v npm >/dev/null || { echo 'The web app needs Node.js 20.19 or later, with npm.' >&2; exit 1; }
	npm --prefix web ci --ignore-scripts --no-audit --no-fund
	@touch $@

# The protos that ours import.
.cache/proto: $(TOOL) Makefile
	rm -rf $@ $@.new
	mkdir -p $@.new/google/api $@.new/google/rpc $@.new/google/type $@.new/protoc-gen-openapiv2/options
	google=$$($(TOOL) --path google-proto-files)/google && \
		for file in api/annotations api/field_behavior api/http api/httpbody rpc/error_details rpc/status type/date; do \
			cp "$$google/$$file.proto" $@.new/google/$$file.proto || exit 1; \
		done
	go mod download github.com/grpc-ecosystem/grpc-gateway/v2
	cp "$$(go list -m -f '{{.Dir}}' github.com/grpc-ecosystem/grpc-gateway/v2)"/protoc-gen-openapiv2/options/*.proto \
		$@.new/protoc-gen-openapiv2/options
	mv $@.new $@
