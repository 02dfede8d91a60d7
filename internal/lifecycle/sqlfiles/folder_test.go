package sqlfiles_test

import (
	"strings"
	"testing"

	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
	"terraform-provider-metastore/internal/plan"
)

// A folder is a world with one metastore_ddl, whose statements are about the database db unless they name another.
type folder struct {
	*lt.World
	*lt.Resource[plan.DDL]
	file string
}

func declareFolder(w *lt.World, name string, statements ...string) folder {
	f := folder{World: w, file: name + "/1.sql"}
	f.Resource = lt.Declare(w, sqlfiles.New, plan.DDL{Paths: lt.Texts(w.Path(name)), Database: plan.Set("db")})
	f.write(statements...)
	return f
}

// applied returns a folder whose statements have been applied.
func applied(t *testing.T, statements ...string) folder {
	t.Helper()
	f := declareFolder(lt.NewWorld(t), "sql", statements...)
	f.Apply()
	return f
}

// write replaces the statements. $DIR stands for the test's directory.
func (f folder) write(statements ...string) {
	f.WriteFile(f.file, strings.ReplaceAll(strings.Join(statements, ";\n")+";\n", "$DIR", f.Location("data")))
}

// table is the statement of what [lt.World.MakeTable] makes.
func table(name string) string {
	return "CREATE EXTERNAL TABLE " + name + " (a string) STORED AS PARQUET"
}

func partitioned(name, key string) string {
	return "CREATE EXTERNAL TABLE " + name + " (a string) PARTITIONED BY (" + key + " string) STORED AS PARQUET"
}

func view(name, source string) string { return "CREATE VIEW " + name + " AS SELECT a FROM " + source }

func function(name string) string { return "CREATE FUNCTION " + name + " AS 'com.example.Mask'" }

func iceberg(name string) string { return "CREATE TABLE " + name + " (a string) USING iceberg" }

func renames(from, to string) plan.Map[string] { return plan.TextMap(map[string]string{from: to}) }

// keep is for files that must declare something.
var keep = table("keep")

// everyKind has the database sales, with one object of each kind.
var everyKind = []string{
	"CREATE DATABASE sales", table("sales.t"), view("sales.v", "sales.t"), function("sales.f"), iceberg("sales.i"),
}

var everyKindsIDs = []string{"sales", "sales.f()", "sales.i", "sales.t", "sales.v"}
