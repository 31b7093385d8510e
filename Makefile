VERSION ?= $(shell git describe --tags --match 'v[0-9]*' 2>/dev/null || echo v0.0.0-dev)
COMMIT ?= $(shell git describe --always --dirty --abbrev=12 --exclude '*' 2>/dev/null)
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

FUZZTIME ?= 1m
# RACE is where goroutines meet. The other tests would take the race detector past CI's time.
RACE ?= ./storage/mem ./storage/objstore ./storage/parquet/reader ./catalog/iceberg/table ./exec/pipeline \
	./conformance/slt ./conformance/protocol ./conformance/transactions
# RACESKIP leaves out reruns of the same cases: the SQL files in their less concurrent ways, and a second catalog.
RACESKIP ?= TestTarn/.*/.*/(default|tiny_batches|rules_off)|TestSessions/SQLite

export CGO_ENABLED = 0
# The shell reads the version from here, so that no tag's name can become a command.
export VERSION COMMIT

.PHONY: build dist run test race lint fuzz bench

build:
	go build -ldflags "-X main.version=$$VERSION -X main.commit=$$COMMIT" -o bin/tarn ./cmd/tarn

dist:
	cmd/tarn/packaging/dist.sh bin/dist $(TARGETS)

run: build
	bin/tarn demo --listen 127.0.0.1:5433

# Vetting is lint's job. Left on, it would analyse every dependency again for test, and again for race.
test:
	go test -vet=off ./...

race:
	CGO_ENABLED=1 go test -vet=off -race -skip='$(RACESKIP)' $(RACE)

lint:
	go vet ./...
	golangci-lint run

# Runs each fuzz target for FUZZTIME, one at a time. FUZZFLAGS is for go test, such as -parallel=1.
# By default, shrinking one new input can take a minute of that time.
fuzz:
	grep -r -o --include='*_test.go' '^func Fuzz[A-Za-z0-9]*' . | while IFS=': ' read -r file _ target; do \
		echo "$$target in $${file%/*}"; \
		go test "$${file%/*}" -run='^$$' -fuzz="^$$target\$$" -fuzztime=$(FUZZTIME) -fuzzminimizetime=2s $(FUZZFLAGS) || exit; \
	done

# BENCHFLAGS is for the benchmark, such as -mode=scaling. With -help it lists its flags.
bench: build
	go run ./conformance/bench $(BENCHFLAGS)
