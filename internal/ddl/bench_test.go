package ddl

import (
	"fmt"
	"strings"
	"testing"
)

// manyTables has 10,000 tables of 20 columns, each in a file of its own with variables.
func manyTables() []File {
	types := []string{"bigint", "STRING", "decimal(12,2)", "timestamp", "string COMMENT 'as the source gives it'", "int", "array<string>"}
	files := make([]File, 10_000)
	for i := range files {
		columns := make([]string, 20)
		for j := range columns {
			columns[j] = fmt.Sprintf("  column_%d %s", j, types[(i+j)%len(types)])
		}
		files[i] = File{Path: fmt.Sprint(i, ".sql"), Text: fmt.Sprintf("CREATE EXTERNAL TABLE IF NOT EXISTS ${env}_sales.table_%d (\n%s\n)\n"+
			"PARTITIONED BY (day string)\nSTORED AS PARQUET\nLOCATION 's3://lake-${env}/table_%[1]d/'\nTBLPROPERTIES ('team' = 'sales');\n", i, strings.Join(columns, ",\n"))}
	}
	return files
}

func BenchmarkRead(b *testing.B) {
	files := manyTables()
	for name, deferred := range map[string]bool{"checked": false, "deferred": true} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				declarations, findings := Read(files, Options{Variables: testOptions.Variables, DeferTableChecks: deferred})
				if len(findings) > 0 || len(declarations.Objects) != len(files) {
					b.Fatal(findings)
				}
			}
		})
	}
}

func BenchmarkStatements(b *testing.B) {
	declarations, _ := Read(manyTables(), testOptions)
	b.ReportAllocs()
	for b.Loop() {
		for _, o := range declarations.Objects {
			o.Statement()
		}
	}
}
