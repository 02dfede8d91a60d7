package sqlfiles_test

import (
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
)

const people = "CREATE EXTERNAL TABLE t (id string, ssn string) STORED AS TEXTFILE"

func TestAColumnGoesOnlyByAStatement(t *testing.T) {
	for name, statements := range map[string][]string{
		"DROP COLUMN":     {"ALTER TABLE t DROP COLUMN SSN"},
		"REPLACE COLUMNS": {"ALTER TABLE t REPLACE COLUMNS (id string)"},
		"after a rename":  {"ALTER TABLE t RENAME COLUMN ssn TO tax_id", "ALTER TABLE t DROP COLUMN tax_id"},
	} {
		t.Run(name, func(t *testing.T) {
			const without = "CREATE EXTERNAL TABLE t (id string) STORED AS TEXTFILE"
			f := applied(t, people)
			f.write(without)
			f.Plan().Fails(checks.ColumnRemoval)
			f.write(append([]string{people}, statements...)...)
			f.Apply()

			// The table remembers, also once the files no longer do.
			f.write(without, "ALTER TABLE t ADD COLUMNS (country string)")
			f.Plan().Fails(checks.ColumnReuse)
			f.write(people)
			f.Apply()
		})
	}
}

func TestADropAndAnAddAreNoRename(t *testing.T) {
	f := applied(t, people)
	f.write(people, "ALTER TABLE t REPLACE COLUMNS (id string, country string)")
	f.Plan().Fails(checks.ColumnReuse)
	f.write(people, "ALTER TABLE t DROP COLUMN ssn", "ALTER TABLE t ADD COLUMN country string")
	f.Plan().Fails(checks.ColumnReuse)
}

func TestAColumnOfAnotherClientCanBeDropped(t *testing.T) {
	f := applied(t, table("t"))
	f.AlterTable("db.t", func(table *catalog.StoredTable) {
		table.Columns = append(table.Columns, catalog.Column{Name: "b", Type: "int"})
	})
	f.Plan().Fails(checks.ColumnRemoval)
	f.write(table("t"), "ALTER TABLE t DROP COLUMN IF EXISTS b")
	f.Apply(checks.DriftUndone)
	f.WantColumns("db.t", "a")
}

func TestRenamesInFilesStayAndAreReverted(t *testing.T) {
	f := applied(t, people)
	statements := []string{people}
	for _, statement := range []string{
		"ALTER TABLE t CHANGE COLUMN ssn tax_id string", "ALTER TABLE t RENAME COLUMN tax_id TO tin", "ALTER TABLE t RENAME COLUMN id TO tax_id",
	} {
		statements = append(statements, statement)
		f.write(statements...)
		f.Apply()
	}
	f.WantColumns("db.t", "tax_id", "tin")
	f.write(people)
	f.Apply()
	f.WantColumns("db.t", "id", "ssn")
}

func TestARenameToADroppedColumnsNameIsARename(t *testing.T) {
	create := func(columns, format string) string {
		return "CREATE EXTERNAL TABLE t (" + columns + ") STORED AS " + format
	}
	const drop, rename = "ALTER TABLE t DROP COLUMN fare", "ALTER TABLE t RENAME COLUMN fixed TO fare"
	for _, format := range []string{"PARQUET", "TEXTFILE"} {
		t.Run(format, func(t *testing.T) {
			statement := create("id string, fare string, fixed string", format)
			f := applied(t, statement)
			f.write(statement, drop, rename)
			f.Plan().Fails(checks.MisreadFiles)
		})
	}

	// Where files are read by position, the renamed column may keep its own.
	statement := create("id string, fixed string, fare string", "TEXTFILE")
	f := applied(t, statement)
	f.write(statement, drop, rename)
	f.Apply()
	f.WantColumns("db.t", "id", "fare")
}

func TestRenamesThatATableWasCreatedWithAreNotMadeAgain(t *testing.T) {
	const rename = "ALTER TABLE t RENAME COLUMN ssn TO tax_id"
	for name, statements := range map[string][]string{
		"a namesake goes": {people, rename, "ALTER TABLE t ADD COLUMN ssn string", "ALTER TABLE t DROP COLUMN ssn"},
		"after a revert":  {people, rename, "ALTER TABLE t RENAME COLUMN tax_id TO ssn", "ALTER TABLE t ADD COLUMN tax_id string"},
	} {
		t.Run(name, func(t *testing.T) {
			f := applied(t, statements[:len(statements)-1]...)
			f.write(statements...)
			f.Apply()
		})
	}
}

func TestANameIsRenamedASecondTime(t *testing.T) {
	for format, safe := range map[string]bool{"TEXTFILE": true, "PARQUET": false} {
		t.Run(format, func(t *testing.T) {
			const add = "ALTER TABLE t ADD COLUMN fare string"
			first := []string{"CREATE EXTERNAL TABLE t (fare string) STORED AS " + format, "ALTER TABLE t RENAME COLUMN fare TO fare_1", add}
			f := applied(t, first...)
			f.write(append(first, "ALTER TABLE t RENAME COLUMN fare TO fare_2", add)...)
			if safe {
				f.Apply()
			} else {
				f.Plan().Fails(checks.MisreadFiles, checks.ColumnReuse)
			}
		})
	}
}

func TestADropThatAnotherToolRanIsKnownFromTheFiles(t *testing.T) {
	w := lt.NewWorld(t)
	declareFolder(w.Elsewhere(), "theirs", "CREATE EXTERNAL TABLE t (id string) STORED AS TEXTFILE").Apply()
	f := declareFolder(w, "sql", people, "ALTER TABLE t DROP COLUMN ssn")
	f.Apply(checks.ObjectsTakenOver)
	f.write(people, "ALTER TABLE t DROP COLUMN ssn", "ALTER TABLE t ADD COLUMN country string")
	f.Plan().Fails(checks.ColumnReuse)
}

func TestOtherPartitionKeysLoseNoSettingAndNoRecord(t *testing.T) {
	create := func(columns, key, rest string) string {
		return "CREATE EXTERNAL TABLE t (" + columns + ") PARTITIONED BY (" + key + " string) " + rest
	}
	const commas = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
	f := applied(t, create("id string, ssn string", "day", ""))
	f.write(create("id string, ssn string", "day", ""), "ALTER TABLE t DROP COLUMN ssn")
	f.Apply()
	f.AlterTable("db.t", func(table *catalog.StoredTable) { table.SerdeParameters["field.delim"] = "," })
	f.write(create("id string", "month", ""))
	f.Plan().Fails(checks.LostSettings)
	f.write(create("id string", "month", commas))
	f.Apply(checks.ObjectsReplaced)
	f.write(create("id string, country string", "month", commas))
	f.Plan().Fails(checks.ColumnReuse)
}

func TestAChangeThatTheAvroSchemaUndoesIsNotPassedOver(t *testing.T) {
	const create = `CREATE EXTERNAL TABLE t STORED AS AVRO TBLPROPERTIES
		('avro.schema.literal' = '{"type":"record","name":"r","fields":[{"name":"a","type":"int"}]}')`
	for _, alter := range []string{"ALTER TABLE t RENAME COLUMN a TO b", "ALTER TABLE t ADD COLUMNS (b int)"} {
		t.Run(alter, func(t *testing.T) {
			f := applied(t, table("other"))
			f.write(table("other"), create, alter)
			f.Plan().Fails(checks.AvroSchema)
			f.write(table("other"), create)
			f.Apply()
			f.write(table("other"), create, alter)
			f.Plan().Passes(checks.AvroSchema)
		})
	}
}
