version: "2"

run:
  build-tags: [awsprovider, dist]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forcetypeassert
    - gocritic
    - godot
    - makezero
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - predeclared
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        framework:
          files: ["$all", "!**/internal/provider/**", "!**/main.go"]
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-framework
              desc: only internal/provider talks to Terraform
        # The domains, and the packages that they share, know no domain and not the provider.
        domains:
          files: ["**/internal/provider/*/**", "!**/providertest/**", "!$test"]
          deny:
            - pkg: terraform-provider-metastore/internal/provider$
              desc: the provider imports its parts, and not the reverse
            - pkg: terraform-provider-metastore/internal/provider/tfcatalog
              desc: only the provider imports a domain
            - pkg: terraform-provider-metastore/internal/provider/tfschema
              desc: only the provider imports a domain
            - pkg: terraform-provider-metastore/internal/provider/tfemr
              desc: only the provider imports a domain
            - pkg: terraform-provider-metastore/internal/provider/tfclients
              desc: only the provider imports a domain
        plain-values:
          files:
            - "**/internal/avroschema/**"
            - "**/internal/catalog/**"
            - "**/internal/ddl/**"
            - "**/internal/engines/*.go"
            - "**/internal/hivetype/**"
            - "**/internal/iceberg/*.go"
            - "**/internal/javaregex/**"
            - "**/internal/lineage/**"
            - "**/internal/plan/**"
            - "**/internal/projection/**"
            - "**/internal/run/**"
            - "!$test"
          deny:
            - pkg: github.com/hashicorp
              desc: plain values know nothing of Terraform
            - pkg: terraform-provider-metastore/internal/hmsclient
              desc: plain values lie below the client and the provider
            - pkg: terraform-provider-metastore/internal/provider
              desc: plain values lie below the client and the provider
            - pkg: github.com/apache/thrift
              desc: plain values do no I/O
            - pkg: github.com/aws
              desc: plain values do no I/O
            - pkg: terraform-provider-metastore/internal/fileschema
              desc: plain values do no I/O
            - pkg: terraform-provider-metastore/internal/iceberg/tables
              desc: plain values do no I/O
            - pkg: terraform-provider-metastore/internal/kerberos
              desc: plain values do no I/O
            - pkg: terraform-provider-metastore/internal/storage
              desc: plain values do no I/O
            - pkg: terraform-provider-metastore/internal/store
              desc: plain values do no I/O
            - pkg: terraform-provider-metastore/internal/writer
              desc: plain values do no I/O
            - pkg: database/sql
              desc: plain values do no I/O
            - pkg: io/fs
              desc: plain values do no I/O
            - pkg: net$
              desc: plain values do no I/O
            - pkg: net/http
              desc: plain values do no I/O
            - pkg: os
              desc: plain values do no I/O
            - pkg: syscall
              desc: plain values do no I/O
        any-store:
          files:
            - "**/internal/iceberg/**"
            - "**/internal/lifecycle/**"
            - "**/internal/storage/**"
            - "**/internal/writer/**"
            - "!$test"
          deny:
            - pkg: terraform-provider-metastore/internal/hmsclient
              desc: only the provider chooses a store
            - pkg: terraform-provider-metastore/internal/glue$
              desc: only the provider chooses a store
            - pkg: terraform-provider-metastore/internal/clientconfig
              desc: the settings of engines lie above the catalog and its files
        rpc:
          files: ["**/internal/hmsclient/rpc/**"]
          deny:
            - pkg: terraform-provider-metastore/internal/catalog
              desc: rpc carries calls and knows nothing of databases or tables
        sdk:
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-sdk
              desc: this provider is built on the plugin framework
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gci
    - gofmt
  settings:
    gci:
      sections: [standard, default, localmodule]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
