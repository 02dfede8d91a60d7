package ddl

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/iceberg"
)

func TestStatementsParseBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, draw := range []func(*rapid.T) *Object{drawDatabase, drawFunction, drawFullTable, drawView, drawIceberg} {
			want := draw(t)
			got, err := ParseStatement(want.Statement())
			if err != nil {
				t.Fatalf("%v\n%s", err, want.Statement())
			}
			if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(Object{})); diff != "" {
				t.Fatalf("(-want +got):\n%s\n%s", diff, want.Statement())
			}
		}
	})
}

var (
	anyName       = rapid.StringMatching(`[a-z0-9_]{1,8}|table|create`)
	anyOwner      = rapid.StringMatching("|[A-Za-z`@. ]{1,6}")
	anyLocation   = rapid.StringMatching(`s3://lake/([a-z';]|\$x|\{y\}|%\(z\)s){1,4}`)
	anyProperties = rapid.MapOfN(rapid.StringMatching(`k[a-z.']{0,3}`), anyText, 0, 3)
)

func drawDatabase(t *rapid.T) *Object {
	return &Object{Kind: Database, Database: catalog.Database{
		Name: anyName.Draw(t, "name"), Comment: anyText.Draw(t, "comment"), Owner: anyOwner.Draw(t, "owner"),
		Location: anyLocation.Draw(t, "location"), ManagedLocation: rapid.StringMatching(`|/managed`).Draw(t, "managed"),
		Parameters: anyProperties.Draw(t, "parameters"),
	}}
}

func drawFunction(t *rapid.T) *Object {
	uris := rapid.SliceOfN(anyLocation, 0, 2)
	return &Object{Kind: Function, Function: catalog.Function{
		Database: anyName.Draw(t, "database"), Name: anyName.Draw(t, "name"), Class: "com.example.Outer$Inner",
		Jars: uris.Draw(t, "jars"), Files: uris.Draw(t, "files"), Archives: uris.Draw(t, "archives"),
	}}
}

func drawFullTable(t *rapid.T) *Object {
	o := &Object{Kind: Table, Table: drawTable(t), Partitions: catalog.DeclaredPartitions{}}
	o.Table.Owner = anyOwner.Draw(t, "owner")
	first := []string{o.Table.Columns[0].Name}
	for i, c := range []catalog.Constraint{
		{Kind: catalog.NotNull, Columns: first},
		{Kind: catalog.Default, Columns: first, Expression: rapid.SampledFrom([]string{"NULL", "-1.5", `'a, \'b)'`, "CAST(now() AS date)"}).Draw(t, "default")},
		{Kind: catalog.PrimaryKey, Columns: first},
		{Kind: catalog.Unique, Columns: first},
		{Kind: catalog.ForeignKey, Columns: first, Parent: "other.parent", ParentColumns: []string{"order"}},
		{Kind: catalog.Check, Expression: "(a + 1) * 2 NOT IN (1, 2)"},
	} {
		if rapid.Bool().Draw(t, "stated") {
			c.Name = rapid.SampledFrom([]string{"", fmt.Sprint("k", i)}).Draw(t, "name")
			c.Enforced, c.Rely = isEnforceable(c) && rapid.Bool().Draw(t, "enforced"), rapid.Bool().Draw(t, "rely")
			o.Constraints = append(o.Constraints, c)
		}
	}
	if keys := len(o.Table.PartitionKeys); keys > 0 {
		for _, values := range rapid.SliceOfN(rapid.SliceOfN(rapid.StringMatching(`[a-z0-9'/=%;]{1,4}`), keys, keys), 0, 3).Draw(t, "partitions") {
			o.Partitions[catalog.Stored(o.Table).PartitionName(values)] = catalog.Partition{Values: values, Location: rapid.OneOf(rapid.Just(""), anyLocation).Draw(t, "location")}
		}
	}
	return o
}

func drawView(t *rapid.T) *Object {
	view := catalog.Table{
		Database: anyName.Draw(t, "database"), Name: anyName.Draw(t, "name"), Type: catalog.VirtualView, Owner: anyOwner.Draw(t, "owner"),
		Comment: anyText.Draw(t, "comment"), Columns: drawColumns(t, "c", 1, 2), Parameters: anyProperties.Draw(t, "parameters"),
		SQL: "select *, '${x};' from t where a = " + quoteString(anyText.Draw(t, "text")) + rapid.SampledFrom([]string{"", " unheard of"}).Draw(t, "end"),
	}
	view.SQL = CanonicalQuery(view)
	return &Object{Kind: View, Table: view}
}

func drawIceberg(t *rapid.T) *Object {
	table := &iceberg.Table{
		Database: anyName.Draw(t, "database"), Name: anyName.Draw(t, "name"), Comment: anyText.Draw(t, "comment"), Owner: anyOwner.Draw(t, "owner"),
		Location: anyLocation.Draw(t, "location"), Properties: anyProperties.Draw(t, "properties"), FormatVersion: rapid.IntRange(0, 3).Draw(t, "version"),
		Columns: []iceberg.Column{{Name: "seenAt", Type: rapid.SampledFrom(icebergTypes).Draw(t, "type")}},
	}
	for _, c := range drawColumns(t, "C", 1, 2) {
		columnType := new(Object).canonicalIcebergType(c.Type)
		table.Columns = append(table.Columns, iceberg.Column{Name: c.Name, Type: columnType, Comment: c.Comment, Required: rapid.Bool().Draw(t, "required")})
		field := strings.Replace(rapid.SampledFrom([]string{"@", "day(@)", "bucket(8, @)"}).Draw(t, "transform"), "@", iceberg.QuoteName(c.Name), 1)
		switch rapid.IntRange(0, 3).Draw(t, "role") {
		case 0:
			table.PartitionBy = append(table.PartitionBy, field)
		case 1:
			table.SortBy = append(table.SortBy, field+" DESC NULLS FIRST")
		case 2:
			table.IdentifierColumns = append(table.IdentifierColumns, iceberg.QuoteName(c.Name))
		}
	}
	return &Object{Kind: Iceberg, Iceberg: table}
}
