# The provider's source address and version. Nothing else in the build repeats them.
ADDRESS := terraform.local/local/metastore
VERSION := 0.3.0
