package command

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/glue/gluetest"
)

// A glueLake is a stand-in for Glue that has the table sales.trips, and a folder to export it to.
type glueLake struct {
	*testing.T
	glue             *gluetest.Server
	settings, folder string
}

func newGlueLake(t *testing.T) glueLake {
	l := glueLake{T: t, glue: gluetest.Start(t), folder: filepath.Join(t.TempDir(), "sql")}
	l.settings = settingsFile(t, fmt.Sprintf(`{"aws": {"region": %q, "access_key": %q, "secret_key": "unchecked", "skip_metadata_api_check": true,
		"endpoints": {"glue": %[3]q, "sts": %[3]q}}}`, gluetest.Region, gluetest.Key, l.glue.URL()))
	l.do("CreateDatabase", gluetest.Object{"DatabaseInput": gluetest.Object{"Name": "sales"}})
	l.putTrips("CreateTable", "int")
	return l
}

func (l glueLake) do(operation string, request gluetest.Object) {
	l.Helper()
	if _, err := l.glue.Do(operation, request); err != nil {
		l.Fatal(err)
	}
}

func (l glueLake) putTrips(operation, fareType string) {
	l.Helper()
	l.do(operation, gluetest.Object{"DatabaseName": "sales", "TableInput": gluetest.Object{
		"Name": "trips", "TableType": "EXTERNAL_TABLE", "Parameters": gluetest.Object{"EXTERNAL": "TRUE"},
		"StorageDescriptor": gluetest.Object{
			"Columns": []any{gluetest.Object{"Name": "fare", "Type": fareType}}, "Location": "file:/lake/prod/trips",
			"InputFormat": "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat", "OutputFormat": "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat",
			"SerdeInfo": gluetest.Object{"SerializationLibrary": "org.apache.hadoop.hive.ql.io.orc.OrcSerde"},
		},
	}})
}

func (l glueLake) export(ctx context.Context, status int, says string, args ...string) (stdout string) {
	l.Helper()
	got := runCommand(ctx, append([]string{"export", "-glue", "-settings", l.settings, "-var", "env=prod", l.folder}, args...)...)
	if got.status != status || !strings.Contains(got.stderr, says) || l.glue.Writes() > 0 {
		l.Fatalf("%q gave %+v, want status %d and %q", args, got, status, says)
	}
	return got.stdout
}

func TestExportAndUpdateFromGlue(t *testing.T) {
	l := newGlueLake(t)
	wantTrips := func(fareType string) {
		t.Helper()
		want := "CREATE EXTERNAL TABLE `sales`.`trips` (\n  `fare` " + fareType + "\n)\nSTORED AS ORC\nLOCATION 'file:/lake/${env}/trips';\n"
		if got, err := os.ReadFile(filepath.Join(l.folder, "sales/tables/trips.sql")); string(got) != want {
			t.Fatalf("the file has %q, %v", got, err)
		}
	}
	if config := l.export(t.Context(), StatusOK, "first delete the import block"); !strings.Contains(config, `env = "prod"`) {
		t.Errorf("the configuration is:\n%s", config)
	}
	wantTrips("int")

	l.putTrips("UpdateTable", "bigint")
	l.export(t.Context(), StatusUsage, "name the objects", "-update")
	l.export(t.Context(), StatusOK, "Updated sales.trips in", "-update", "sales.*")
	wantTrips("bigint")

	if err := os.WriteFile(filepath.Join(l.folder, "tip.sql"), []byte("ALTER TABLE sales.trips ADD COLUMNS (tip int);"), 0o600); err != nil {
		t.Fatal(err)
	}
	if text := l.export(t.Context(), StatusFailed, "spread over migrations", "-update", "sales.trips"); !strings.HasPrefix(text, "CREATE EXTERNAL TABLE") {
		t.Errorf("the new text is %q", text)
	}
	wantTrips("bigint")
}

func TestAnExportThatEndsEarlyLeavesNoFolder(t *testing.T) {
	l := newGlueLake(t)
	l.glue.FailNext("GetTables", 1, gluetest.Fault{Code: gluetest.Denied})
	stdout := l.export(t.Context(), StatusFailed, "No file was written")

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	l.glue.Intercept(func(call gluetest.Call) gluetest.Fault {
		if call.Operation == "GetTables" {
			interrupt()
		}
		return gluetest.Fault{}
	})
	stdout += l.export(ctx, StatusInterrupted, "interrupted")
	if _, err := os.Stat(l.folder); err == nil || stdout != "" {
		t.Errorf("the folder was made, or the command printed %q", stdout)
	}
}
