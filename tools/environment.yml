# Every program that the tests, the demo and the linter run. `make tools` installs them into .cache/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - terraform=1.15.5
  - opentofu=1.11.5
  - openjdk=17
  - maven=3.9.16
  - pyspark=4.1.2
  - postgresql=17
  - mysql-server=8.4
  - krb5
  - moto=5.1.22
  - golangci-lint=2.12.2
  - actionlint=1.7.12
