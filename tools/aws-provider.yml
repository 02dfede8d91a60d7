# hashicorp/aws, for the benchmark's scenario "glue" and the test of moved blocks. `make aws-provider` installs it into .cache/aws-provider.
# It takes 1.3 GB, so `make tools` leaves it out.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - terraform-provider-aws=6.46.0
