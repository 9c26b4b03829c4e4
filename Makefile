VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null | sed 's/^v//' | grep . || echo devel)
COMMIT ?= $(shell git rev-parse HEAD 2>/dev/null)
PREFIX ?= /usr/local
export CGO_ENABLED := 0
BUILD := go build -trimpath -buildvcs=false -ldflags '-s -w -buildid= -X main.version=$(VERSION) -X main.commit=$(COMMIT)'

.PHONY: build example test test-race test-lab lint vulncheck fuzz bench docs tables install dist clean

build:
	$(BUILD) -o bin/nodediag ./cmd/nodediag

# The example node is stuck, for which nodediag exits 1.
example: build
	@bin/nodediag analyze examples/gossip-no-private-ip.log; test $$? = 1

test:
	go test ./...

# The parts that use more than one goroutine. The race detector needs a C compiler, and is too slow for an endless reply.
test-race:
	CGO_ENABLED=1 go test -race -skip Endless ./pkg/checks/internal/probe ./cmd/nodediag/internal/watch
	CGO_ENABLED=1 go test -race -run 'Concurrent|Routine|Probe|Hosts|Cluster' ./pkg/checks ./pkg/source ./cmd/nodediag

# Needs root and the programs that test/lab/needs lists; .ci/run installs them.
test-lab:
	test/lab/run $(LAB_FLAGS)

lint:
	go vet -tags lab ./...
	golangci-lint run --build-tags lab ./...

# Needs the network, for Go's vulnerability database.
vulncheck:
	go run golang.org/x/vuln/cmd/govulncheck@v1.11.0 ./...

FUZZ_TIME ?= 30s
fuzz:
	@set -e; for package in $$(grep -rl '^func Fuzz' --include='*_test.go' . | xargs -n1 dirname | sort -u); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 1x $$package; \
		done; \
	done

# Needs journalctl, systemd-journal-remote, taskset and GNU time.
bench: build
	go run ./test/bench $(BENCH_FLAGS) bin/nodediag

PREFLIGHT := cmd/nodediag/internal/preflight
docs: build
	bin/nodediag explain -o markdown >docs/causes.md
	@UPDATE_DOCS=1 go test -count=1 -run TestTheManualListsEveryRule ./$(PREFLIGHT)

# KUBE_BIN is folders, each with one Kubernetes release's binaries. docs/preflight.md has the rest.
tables:
	go build -o bin/measure ./$(PREFLIGHT)/measure
	unshare --map-root-user --net bin/measure -tables $(PREFLIGHT)/data $(if $(KOPS_FLAGS),-kops $(KOPS_FLAGS)) $(KUBE_BIN)

install: build
	install -d $(DESTDIR)$(PREFIX)/bin $(DESTDIR)$(PREFIX)/share/man/man1
	install -m 755 bin/nodediag $(DESTDIR)$(PREFIX)/bin/nodediag
	bin/nodediag man >$(DESTDIR)$(PREFIX)/share/man/man1/nodediag.1

DIST ?= dist
dist:
	BUILD="$(BUILD)" VERSION=$(VERSION) packaging/dist $(DIST)

clean:
	rm -rf bin dist
