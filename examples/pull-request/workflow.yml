name: Check the SQL files

on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: your-org/terraform-provider-metastore
          ref: v0.3.0
          path: .metastore
      - uses: actions/setup-go@v5
        with:
          go-version-file: .metastore/go.mod
          cache-dependency-path: .metastore/go.sum
      - name: Install the command
        run: |
          make -C .metastore install BINDIR="$RUNNER_TEMP/bin"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - run: metastore check sql -var env=prod -format github
