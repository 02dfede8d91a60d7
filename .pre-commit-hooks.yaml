# A file has its meaning only together with the others, and a commit that only deletes one can break them.
# So the hook always runs, and checks the paths in its args, not the files of the commit.
- id: metastore-check
  name: metastore check
  description: Finds the mistakes in the SQL files of a metastore_ddl, without a metastore.
  language: golang
  # Go names the program after its module.
  entry: terraform-provider-metastore check
  args: [sql]
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
