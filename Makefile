VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null | sed 's/^v//' | grep . || echo devel)
PREFIX ?= /usr/local
export CGO_ENABLED := 0
BUILD := go build -trimpath -buildvcs=false -ldflags '-s -w -buildid= -X main.version=$(VERSION)'

.PHONY: build example test test-lab lint fuzz bench docs tables install dist clean

build:
	$(BUILD) -o bin/nodediag ./cmd/nodediag

# The example node is stuck, for which nodediag exits 1.
example: build
	@bin/nodediag analyze examples/gossip-no-private-ip.log; test $$? = 1

test:
	go test ./...

# Needs root and the programs that test/lab/needs lists; .ci/run installs them.
test-lab:
	test/lab/run $(LAB_FLAGS)

lint:
	go vet -tags lab ./...
	golangci-lint run --build-tags lab ./...

FUZZ_TIME ?= 30s
fuzz:
	@set -e; for package in $$(grep -rl '^func Fuzz' --include='*_test.go' . | xargs -n1 dirname | sort -u); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 1x $$package; \
		done; \
	done

# Needs journalctl and systemd-journal-remote.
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
