import {
  to = metastore_emr_job_template.jdbc
  identity = {
    id     = "9h2s6t1p4r8e3u7y5i0o2l6gb"
    region = "eu-west-1"
  }
}
