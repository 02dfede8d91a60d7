package testenv

import (
	"context"
	"path/filepath"
	"testing"
)

// sparkSQLClass is the program behind spark-sql.
const sparkSQLClass = "org.apache.spark.sql.hive.thriftserver.SparkSQLCLIDriver"

// NewSparkJob starts a Spark driver that runs the statements of a script and ends, with the status 1 if one fails.
// Its log has their rows, a line for each, with tabs between the values.
func NewSparkJob(t testing.TB, options SparkOptions, script string) *Process {
	t.Helper()
	RequireAcceptance(t)
	s := &Spark{conversation{dir: t.TempDir()}}
	job, err := s.startJob(t.Context(), options, script)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(job.Kill)
	return job
}

func (s *Spark) startJob(ctx context.Context, options SparkOptions, script string) (*Process, error) {
	cmd, err := s.command(ctx, sparkSQLClass, options)
	if err != nil {
		return nil, err
	}
	cmd.Args = append(cmd.Args, "-e", script)
	return StartProcess(cmd, filepath.Join(s.dir, "job.log"))
}
