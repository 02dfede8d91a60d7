#!/bin/sh
# The template's id, id@region, or ARN.
terraform import metastore_emr_job_template.etl 0k3v7q2m9x4c8b1n5z6w2d7fa
