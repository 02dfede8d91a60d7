import {
  to = metastore_emr_job_template.etl
  id = "0k3v7q2m9x4c8b1n5z6w2d7fa" # or id@region, or the ARN
}
