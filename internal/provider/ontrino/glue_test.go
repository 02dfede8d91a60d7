package ontrino_test

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// The cases run in turn, since they share the stand-in's modes and counts.
func TestAccEnginesOnGlue(t *testing.T) {
	t.Parallel()
	e, glue, s3 := testenv.SharedEngines(t), gluetest.Start(t), testenv.SharedS3(t)
	s := glueStack{glue: glue, s3: s3, java: testenv.NewIcebergOnGlue(t, glue, s3), trino: e.Trino(t), catalogs: e.AttachGlue(t, glue, s3)}
	for _, c := range []struct {
		name string
		test func(glueLab)
	}{
		{"use Hive tables and views", useHiveTablesAndViews},
		{"use Iceberg tables", useIcebergTables},
		{"use what SQL files made", useWhatSQLFilesMade},
		{"have their own objects imported", haveTheirOwnObjectsImported},
		{"lose no row while Terraform changes their tables", loseNoRow},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(s.newLab(t)) })
	}
}

// A glueStack is Trino's two connectors and Iceberg's Java client, on one stand-in for Glue and on S3.
type glueStack struct {
	glue     *gluetest.Server
	s3       *testenv.S3
	java     *testenv.IcebergOnGlue
	trino    *testenv.Trino
	catalogs testenv.GlueCatalogs
}

// A glueLab is one case's database. In its texts, $S3 is the database's location, $CATALOG Trino's Hive connector,
// and $HIVE and $ICEBERG the database in each connector.
type glueLab struct {
	*providertest.GlueLab
	glueStack
	w *providertest.Workspace
}

func (s glueStack) newLab(t *testing.T) glueLab {
	l := glueLab{providertest.NewGlueLab(t), s, providertest.NewWorkspace(t, providertest.Factories)}
	l.Glue, l.S3, l.More = s.glue, s.s3, `engines = ["trino"]`
	s.glue.SetModes(gluetest.Modes{ShortPages: true, KeysPerBatch: 1})
	return l
}

func (l glueLab) expand(text string) string {
	return l.Expand(strings.NewReplacer(
		"$S3", "s3://"+testenv.S3Bucket+"/$DB", "$CATALOG", l.catalogs.Hive, "$HIVE", l.catalogs.Hive+".$DB", "$ICEBERG", l.catalogs.Iceberg+".$DB",
	).Replace(text))
}

const databaseOnS3 = `
resource "metastore_database" "db" {
  name     = "$DB"
  location = "$S3"
  comment  = "Rides"
}`

func (l glueLab) write(parts ...string) {
	l.T.Helper()
	l.w.Write("main.tf", l.Config(l.expand(strings.Join(parts, "\n"))))
}

// applies checks that the next plan is empty, too.
func (l glueLab) applies(parts ...string) {
	l.T.Helper()
	l.write(parts...)
	l.w.Succeeds(apply)
	l.w.Succeeds("plan -detailed-exitcode")
}

// inTrino returns the last statement's rows, sorted, with | between the columns.
func (l glueLab) inTrino(statements ...string) (rows []string) {
	l.T.Helper()
	for _, statement := range statements {
		rows = joined(l.trino.SQL(l.T, l.expand(statement)))
	}
	return rows
}

func (l glueLab) trinoAnswers(query string, want ...string) {
	l.T.Helper()
	rows, err := l.trino.Query(l.T.Context(), l.expand(query))
	if err != nil {
		l.T.Errorf("%s: %v", query, err)
	}
	l.Want(query, joined(rows), want)
}

// inJava is inTrino for an action of Iceberg's client on a table of the lab.
func (l glueLab) inJava(action, table string, arguments ...string) []string {
	l.T.Helper()
	rows, err := l.java.Do(l.T.Context(), action, l.DB+"."+table, arguments...)
	l.Must(err)
	return joined(rows)
}

// bothRead checks the rows of an Iceberg table in Trino and in Iceberg's client.
func (l glueLab) bothRead(table string, rows ...string) {
	l.T.Helper()
	l.trinoAnswers("SELECT * FROM $ICEBERG."+table, rows...)
	l.Want("the rows of "+table+" in Iceberg's client", l.inJava("rows", table), rows)
}

func joined(rows [][]string) (lines []string) {
	for _, row := range rows {
		lines = append(lines, strings.Join(row, "|"))
	}
	slices.Sort(lines)
	return lines
}
