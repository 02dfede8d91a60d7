include provider.mk

BINARY  := terraform-provider-metastore
TOOLS   := $(CURDIR)/.cache/env
CONDA   ?= $(shell command -v micromamba || command -v conda)
# Terraform and OpenTofu both look here without any CLI configuration.
PLUGINS ?= $(HOME)/.terraform.d/plugins
DOCS    ?= docs

export CGO_ENABLED := 0
# Set for every target, so that the tests, the docs and the release share one build cache.
export GOFLAGS += -trimpath
export CHECKPOINT_DISABLE := 1

# `make lint` vets. Most of the compiler's and the linker's time would otherwise go to collecting garbage.
GOTEST := GOGC=400 go test -vet=off

GORELEASER := ADDRESS=$(ADDRESS) VERSION=$(VERSION) '$(TOOLS)/bin/goreleaser'
# With Terraform on its PATH, tfplugindocs downloads nothing.
TFPLUGINDOCS := PATH='$(TOOLS)/bin':"$$PATH" go tool -modfile=tools/docs/go.mod tfplugindocs

.PHONY: build install dist release tools jars lint generate unit race acceptance test demo bench

# Stripped as a release is: Terraform sums the whole file before every command.
build:
	go build -ldflags '-s -w -X main.address=$(ADDRESS) -X main.version=$(VERSION)' -o $(BINARY) .

install: DESTINATION = $(PLUGINS)/$(ADDRESS)/$(VERSION)/$(shell go env GOOS)_$(shell go env GOARCH)
install: build
	mkdir -p '$(DESTINATION)'
	install $(BINARY) '$(DESTINATION)/$(BINARY)_v$(VERSION)'

# GoReleaser sums the manifest under its released name, but copies it only to a release.
dist: tools
	$(GORELEASER) release --snapshot --clean --skip=sign
	cp terraform-registry-manifest.json dist/$(BINARY)_$(VERSION)_manifest.json

release: tools
	@git tag --points-at HEAD | grep -qxF 'v$(VERSION)' || { echo 'HEAD is not tagged v$(VERSION), the version in provider.mk.' >&2; exit 1; }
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

# Built and not run by `go run`, which would not pass a signal on.
jars: tools
	go build -o .cache/fetchjars ./internal/testenv/fetchjars
	.cache/fetchjars

lint: tools
	'$(TOOLS)/bin/golangci-lint' run ./...
	'$(TOOLS)/bin/golangci-lint' run --build-tags liveaws ./internal/provider/tfemr
	go vet ./...
	git ls-files -z '*.sh' .ci/run | xargs -0 '$(TOOLS)/bin/shellcheck' --shell=bash
	'$(TOOLS)/bin/terraform' fmt -check -diff -recursive examples
	'$(TOOLS)/bin/actionlint' -shellcheck '$(TOOLS)/bin/shellcheck'

generate: tools
	$(TFPLUGINDOCS) generate --provider-name metastore --rendered-website-dir '$(DOCS)'
	$(TFPLUGINDOCS) validate --provider-name metastore

# Linking is half of a unit run, so it leaves out the packages that have only acceptance tests.
UNIT = $(sort $(dir $(shell grep -rE --include='*_test.go' '^func (Test|Fuzz|Example)' ./*_test.go ./internal | grep -vE ':func Test(Acc|Main)' | cut -d: -f1)))

# Every test that needs a server or a tool is named TestAcc..., so these two need none. Their parallel tests mostly wait.
unit:
	$(GOTEST) -p 4 -parallel 8 -skip '^TestAcc' $(UNIT)

# The race detector needs cgo, and so a C compiler.
race:
	CGO_ENABLED=1 $(GOTEST) -race -count=1 -timeout=30m -parallel 8 -skip '^TestAcc' $(UNIT)

test: unit acceptance

acceptance: tools
	$(GOTEST) -count=1 -timeout=60m -run '^TestAcc' ./...
	METASTORE_TEST_OPENTOFU=1 $(GOTEST) -count=1 -timeout=30m -run '^TestAccCatalog' ./internal/provider ./internal/provider/tfcatalog

demo: tools
	$(MAKE) --no-print-directory install PLUGINS='$(CURDIR)/.cache/plugins'
	go run ./internal/demo -plugin-dir .cache/plugins

bench: tools
	$(MAKE) --no-print-directory install PLUGINS='$(CURDIR)/.cache/bench'
	go run ./internal/bench -plugin-dir .cache/bench -address $(ADDRESS) $(BENCH)
