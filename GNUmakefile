include provider.mk

BINARY  := terraform-provider-metastore
TOOLS   := $(CURDIR)/.cache/env
CONDA   ?= $(shell command -v micromamba || command -v conda)
# Terraform and OpenTofu both look here without any CLI configuration.
PLUGINS ?= $(HOME)/.terraform.d/plugins
DOCS    ?= docs

# The command goes into the first of the user's usual folders that is on the PATH. An install into other PLUGINS,
# such as that of the demo, leaves the PATH alone unless it names a BINDIR too.
ifeq ($(origin PLUGINS),file)
BINDIR ?= $(shell for folder in "$$HOME/.local/bin" "$$HOME/bin" "$$(go env GOBIN)" "$$(go env GOPATH)/bin"; do \
	test -n "$$folder" && $(call is-on-path,$$folder) && echo "$$folder" && exit; done; echo "$$HOME/.local/bin")
endif
is-on-path = echo "$$PATH" | tr : '\n' | grep -qxF -e "$(1)" -e "$(1)/"

export CGO_ENABLED := 0
# Set for every target, so that the linters, the tests, the docs and the release share one build cache.
# Each program is linked without debugging information, so the compiler need not make any.
export GOFLAGS += -trimpath -gcflags=all=-dwarf=false
export CHECKPOINT_DISABLE := 1
# Its cache names files by their full paths, so a cache shared with another checkout reports that checkout's findings.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/golangci-lint

MAKEFLAGS += --no-print-directory

# Much of the time of the compiler, the linker and the linters would otherwise go to collecting garbage.
dist release jars vet golangci-lint generate unit race migrations acceptance opentofu archives demo: export GOGC := 400

# `make lint` vets.
GOTEST := go test -vet=off
STAGE  := tools/stage.sh

GORELEASER := ADDRESS=$(ADDRESS) VERSION=$(VERSION) '$(TOOLS)/bin/goreleaser'
# With Terraform on its PATH, tfplugindocs downloads nothing.
TFPLUGINDOCS := PATH='$(TOOLS)/bin':"$$PATH" go tool -modfile=tools/docs/go.mod tfplugindocs

.PHONY: build install dist release tools aws-provider modules jars lint vet golangci-lint other-linters generate check-docs
.PHONY: unit race migrations acceptance opentofu archives test test-all demo bench bench-baseline

# Stripped as a release is: Terraform sums the whole file before every command.
build:
	go build -ldflags '-s -w -X main.address=$(ADDRESS) -X main.version=$(VERSION)' -o $(BINARY) .

install: DESTINATION = $(PLUGINS)/$(ADDRESS)/$(VERSION)/$(shell go env GOOS)_$(shell go env GOARCH)
install: build
	mkdir -p '$(DESTINATION)'
	install $(BINARY) '$(DESTINATION)/$(BINARY)_v$(VERSION)'
	$(if $(BINDIR),mkdir -p '$(BINDIR)' && install $(BINARY) '$(BINDIR)/metastore')
	@$(if $(BINDIR),$(call is-on-path,$(BINDIR)) || echo 'Add $(BINDIR) to your PATH to run the command metastore.')

# GoReleaser sums the manifest under its released name, but copies it only to a release.
dist: tools
	$(GORELEASER) release --snapshot --clean --skip=sign
	cp terraform-registry-manifest.json dist/$(BINARY)_$(VERSION)_manifest.json

release: tools
	@git tag --points-at HEAD | grep -qxF 'v$(VERSION)' || { echo 'HEAD is not tagged v$(VERSION), the version in provider.mk.' >&2; exit 1; }
	$(MAKE) test-all
	GORELEASER_CURRENT_TAG=v$(VERSION) $(GORELEASER) release --clean

# Installs the list $(1) into the folder $(2), which keeps a copy of the list that it was made from.
define install-tools
@cmp -s $(1) '$(2)/environment.yml' || { \
	test -n '$(CONDA)' || { echo 'The tools come from conda-forge: install micromamba or conda first.' >&2; exit 1; }; \
	echo 'Installing the programs in $(1) into $(2)'; \
	if test -d '$(2)/conda-meta'; then verb=update; else verb=create; fi; \
	CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true '$(CONDA)' env $$verb --quiet --prefix '$(2)' --file $(1) && \
	cp $(1) '$(2)/environment.yml'; }
endef

tools:
	$(call install-tools,tools/environment.yml,$(TOOLS))
	$(call install-tools,tools/java-21.yml,$(CURDIR)/.cache/java-21)
	$(call install-tools,tools/java-25.yml,$(CURDIR)/.cache/java-25)

# Only what needs hashicorp/aws asks for this.
aws-provider:
	$(call install-tools,tools/aws-provider.yml,$(CURDIR)/.cache/aws-provider)

modules:
	go mod download
	go mod download -modfile=tools/docs/go.mod

# Built and not run by `go run`, which would not pass a signal on.
jars: tools
	go build -o .cache/fetchjars ./internal/testenv/fetchjars
	@$(STAGE) jars .cache/fetchjars

lint: vet golangci-lint other-linters

vet:
	$(STAGE) 'compile and go vet' go vet -tags dist ./...

golangci-lint: tools
	$(STAGE) golangci-lint '$(TOOLS)/bin/golangci-lint' run ./...
	$(STAGE) 'golangci-lint, liveaws' '$(TOOLS)/bin/golangci-lint' run --build-tags liveaws ./internal/provider/tfemr ./internal/glue

other-linters: tools
	git ls-files -z '*.sh' .ci/run | $(STAGE) shellcheck xargs -0 '$(TOOLS)/bin/shellcheck' --shell=bash
	$(STAGE) 'terraform fmt' '$(TOOLS)/bin/terraform' fmt -check -diff -recursive examples
	$(STAGE) actionlint '$(TOOLS)/bin/actionlint' -shellcheck '$(TOOLS)/bin/shellcheck' .github/workflows/*.yml examples/pull-request/workflow.yml

# With this tag the provider tells Terraform the keys of its nested attributes.
generate: export GOFLAGS += -tags=reference
generate: tools
	go run ./internal/checks/writelist
	$(TFPLUGINDOCS) generate --provider-name metastore --rendered-website-dir '$(DOCS)'
	$(TFPLUGINDOCS) validate --provider-name metastore

check-docs:
	$(MAKE) generate DOCS=.cache/docs
	@diff -ru docs .cache/docs || { echo "docs/ is out of date: run 'make generate' and commit the result." >&2; exit 1; }

# Every test that needs a server or a tool is named TestAcc.... Linking a package's tests takes seconds, so each kind of
# run names only the packages that have a test of its kind.
TESTS = grep -rE --include='*_test.go' '^func (Test|Fuzz|Example)' ./*_test.go ./internal
UNIT  = $(sort $(dir $(shell $(TESTS) | grep -vE ':func Test(Acc|Main)' | cut -d: -f1)))
# The longest start first, so that the run does not end with one of them alone.
LONGEST    := ./internal/provider/tfcatalog/ ./internal/provider/ontrino/ ./internal/iceberg/tables/ ./internal/sqlschema/ ./internal/provider/tfemr/
CHOSEN      = $(TESTS) | grep ':func TestAcc' $(if $(METASTORE_TEST_ALL),,| grep -v ':func TestAccSlow')
ACCEPTANCE  = $(LONGEST) $(filter-out $(LONGEST),$(sort $(dir $(shell $(CHOSEN) | cut -d: -f1))))

# Their parallel tests mostly wait.
unit:
	$(GOTEST) -p 4 -parallel 8 -skip '^TestAcc' $(UNIT)

# The race detector needs cgo, and so a C compiler.
race:
	@CGO_ENABLED=1 $(STAGE) 'quick tests with -race' $(GOTEST) -race -count=1 -timeout=30m -parallel 8 -skip '^TestAcc' $(UNIT)

# The quick tests take only a few of these sequences, which the race detector makes six times as slow.
migrations:
	@$(STAGE) 'drawn migrations' $(GOTEST) -count=1 ./internal/lifecycle/sqlfiles/migrationtest -sequences $(if $(METASTORE_TEST_ALL),20000,2000) \
		-glue-sequences $(if $(METASTORE_TEST_ALL),2000,150)

# A package at times waits for a server, so one more runs than there are processors.
AT_ONCE = $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)

acceptance: tools
ifndef METASTORE_TEST_ALL
	@$(TESTS) -h | sed -n 's/^func \(TestAccSlow[^(]*\).*/Left to make test-all: \1/p'
endif
	@$(STAGE) 'acceptance tests' $(GOTEST) -p $(AT_ONCE) -count=1 -timeout=120m \
		-run '^TestAcc' $(if $(METASTORE_TEST_ALL),,-skip '^TestAccSlow') $(ACCEPTANCE)

# Gives a column of the list of tests that OpenTofu runs.
opentofu-column = $(sort $(shell awk '/^metastore_/ { print $$$(1) }' tools/opentofu-tests.txt))
OPENTOFU_TESTS = $(shell echo $(call opentofu-column,3) $(if $(METASTORE_TEST_ALL),'TestAccCatalog.*') | tr ' ' '|')

opentofu: tools
	@METASTORE_TEST_OPENTOFU=1 $(STAGE) OpenTofu $(GOTEST) -count=1 -timeout=30m -run '^($(OPENTOFU_TESTS))$$' $(call opentofu-column,2)

archives:
	$(call install-tools,tools/pre-commit.yml,$(CURDIR)/.cache/pre-commit)
	$(STAGE) 'archives for every platform' $(MAKE) dist
	$(STAGE) 'tests of the archives' $(GOTEST) -count=1 -tags dist -run '^TestAccDist' .

# The jars download while the quick tests run.
test:
	$(MAKE) -j2 jars race
	$(MAKE) migrations acceptance opentofu

# testenv.All reads the variable.
test-all:
	METASTORE_TEST_ALL=1 $(MAKE) test archives

demo: tools
	$(MAKE) install PLUGINS='$(CURDIR)/.cache/plugins'
	go run ./internal/demo -plugin-dir .cache/plugins

# BASELINE names a commit whose provider makes every plan too.
bench: tools $(if $(BASELINE),bench-baseline)
	$(MAKE) install PLUGINS='$(CURDIR)/.cache/bench'
	go run ./internal/bench -plugin-dir .cache/bench -address $(ADDRESS) \
		$(if $(BASELINE),-baseline-dir '$(CURDIR)/.cache/baseline/plugins') $(BENCH)

bench-baseline:
	rm -rf .cache/baseline
	mkdir -p .cache/baseline
	git archive '$(BASELINE)' | tar -x -C .cache/baseline
	$(MAKE) -C .cache/baseline install PLUGINS='$(CURDIR)/.cache/baseline/plugins'
