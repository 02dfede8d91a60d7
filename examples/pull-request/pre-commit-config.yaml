repos:
  - repo: https://github.com/your-org/terraform-provider-metastore
    rev: v0.3.0
    hooks:
      - id: metastore-check
        args: [sql, -var, env=dev]
