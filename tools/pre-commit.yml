# Only the tests of a release need it. `make archives` installs it into .cache/pre-commit.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - pre-commit=4.7.0
