package remedy_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// wordings has a phrase of each remedy's two wordings. An empty one is for terms in which the remedy says nothing.
var wordings = map[string]struct {
	remedy          problem.Remedy
	attributes, sql string
}{
	"ForceDrop":           {remedy.ForceDrop, "apply force_destroy = true first. To keep the table, use a removed block", "list it in force_destroy"},
	"ForceReplace":        {remedy.ForceReplace, "set force_destroy = true", "To replace the table, list it in force_destroy"},
	"ForceRepartition":    {remedy.ForceRepartition, "set force_destroy = true", "To go ahead, list the table in force_destroy"},
	"ForceDropUnread":     {remedy.ForceDropUnread, "apply force_destroy = true", "list the table in force_destroy"},
	"KeepObject":          {remedy.KeepObject, "removed block with destroy = false", "list it in forget"},
	"EmptyDatabase":       {remedy.EmptyDatabase, "with a removed block", "list the database in forget"},
	"PlanWithRefresh":     {remedy.PlanWithRefresh, "plan with a refresh", "plan with a refresh"},
	"DestroyUnread":       {remedy.DestroyUnread, "-refresh=false", "-refresh=false"},
	"RecreateEntry":       {remedy.RecreateEntry, "terraform taint", "Take the table's statement out"},
	"CreateDatabase":      {remedy.CreateDatabase, "metastore_database", "CREATE DATABASE"},
	"CreateTable":         {remedy.CreateTable, "metastore_table", "CREATE TABLE"},
	"NameDatabaseApart":   {remedy.NameDatabaseApart, "the database attribute", "`sales`.`trips`"},
	"SetLocation":         {remedy.SetLocation, "Set location", "LOCATION"},
	"Moved":               {remedy.Moved, "moved {", "moved {"},
	"LetGo":               {remedy.LetGo, "a removed block", "list it in forget"},
	"RegroupPartitions":   {remedy.RegroupPartitions, "a removed block", "their table in forget"},
	"DeclareOnce":         {remedy.DeclareOnce, "a removed block", "list it in forget"},
	"KeepDatabase":        {remedy.KeepDatabase, "the metastore_database that it belongs in", "list the database in forget"},
	"SyncAfterList":       {remedy.SyncAfterList, "the metastore_partitions in", "the metastore_ddl in"},
	"OneLocation":         {remedy.OneLocation, "the location from the listed partitions", "LOCATION from each ADD PARTITION"},
	"HandToSync":          {remedy.HandToSync, "a removed block", "ADD PARTITION"},
	"SkipUnsupported":     {remedy.SkipUnsupported, "", "set skip_unsupported"},
	"DestroyWithoutFiles": {remedy.DestroyWithoutFiles, "", "terraform destroy -refresh=false"},
	"ProvideFiles":        {remedy.ProvideFiles, "", "create the folder"},
	"BringFilesBack":      {remedy.BringFilesBack, "", "bring the files back"},
	"KeepToDatabases":     {remedy.KeepToDatabases, "", "list its database in databases"},
	"KeepOutsideChange":   {remedy.KeepOutsideChange, "ignore_changes", "metastore export -update"},
	"TakeSecretOut":       {remedy.TakeSecretOut, "Take it out", "Take it out"},
	"WriteOnly":           {remedy.WriteOnly{Attribute: "properties"}, "properties_wo", "variables_wo"},
	"MatchConstraint":     {remedy.MatchConstraint, "", "Write the constraint as the metastore has it"},
	"ImportDatabases":     {remedy.ImportDatabases, "", "to = metastore_ddl."},
	"Import":              {remedy.Import{Address: "metastore_view.v", ID: "d.v"}, "to = metastore_view.v\n    id = \"d.v\"", "adopts an existing object"},

	"IgnoreProjection": {remedy.IgnoreProjection, "trino.partition_projection.ignore", "trino.partition_projection.ignore"},
	"WritePlaceholder": {remedy.WritePlaceholder, "$${key}", "after a partition key"},

	"AllowNewColumns": {remedy.AllowNewColumns, "set allow_unsafe_column_changes", "list the table in allow_unsafe_column_changes"},
	"AllowNewLayout":  {remedy.AllowNewLayout, "set allow_unsafe_column_changes", "list the table in allow_unsafe_column_changes"},
	"BareName":        {remedy.BareName, "needs no quoting", "Choose a name"},
	"SingleBackslash": {remedy.SingleBackslash, `"\u0001"`, `'\001'`},
	"UnlistEngines":   {remedy.UnlistEngines, "the provider's engines", "the provider's engines"},
	"TypesForCSV":     {remedy.TypesForCSV, `format = "text"`, "USING csv"},
	"HeaderForSpark":  {remedy.HeaderForSpark, "sep in serde_parameters", "'sep' in SERDEPROPERTIES"},
	"NameOutputs":     {remedy.NameOutputs, "with AS", "with AS"},
	"CastInView":      {remedy.CastInView, "cast it in a view", "cast it in a view"},
	"SetSeparator":    {remedy.SetSeparator, "Set separatorChar", "'separatorChar' in SERDEPROPERTIES"},
	"TextForNesting":  {remedy.TextForNesting, `format = "text"`, "STORED AS TEXTFILE"},
	"SetAvroSchema":   {remedy.SetAvroSchema, `"avro.schema.literal" in parameters`, "'avro.schema.literal' in TBLPROPERTIES"},
	"ListPartitions":  {remedy.ListPartitions, "metastore_partitions", "ADD PARTITION"},
	"TrinoDialect":    {remedy.TrinoDialect, `dialect = "trino"`, "as a metastore_view"},
	"WarnOfFiles":     {remedy.WarnOfFiles, `check_files = "warn"`, `check_files = "warn"`},
	"UseFormat":       {remedy.UseFormat{Format: "orc"}, `Write format = "orc".`, "Write STORED AS ORC."},
	"ChooseFormat":    {remedy.ChooseFormat{Formats: []string{"orc", "csv"}}, "set format to one of orc, csv.", "STORED AS"},
	"UseType":         {remedy.UseType{Type: "bigint"}, `Write type = "bigint".`, "Give the column the type bigint."},
	"Relocate":        {remedy.Relocate{Location: "file:/new"}, "its copy in file:/new.", "its copy in file:/new."},

	"Cascade":              {remedy.Cascade, "Set cascade = true", "with CASCADE"},
	"CascadeInstead":       {remedy.CascadeInstead, "Set cascade = true", "with CASCADE"},
	"KeepPartitionColumns": {remedy.KeepPartitionColumns, "Set cascade = false", "with RESTRICT"},
	"CopyPartitions":       {remedy.CopyPartitions, "Copy each partition's whole directory", "Copy each partition's whole directory"},
	"BringPartitionsIn":    {remedy.BringPartitionsIn, "Write the partitions' files there", "Write the partitions' files there"},
	"RelocateInFormat":     {remedy.RelocateInFormat, `"format" in inherit`, `"format" in inherit`},
	"RegisterAnew":         {remedy.RegisterAnew, "Declare a new table", "Declare a new table"},
	"Inherit":              {remedy.Inherit{Traits: []string{"format", "location"}}, `inherit = ["format", "location"]`, "metastore_partition_sync"},
	"OwnFormat":            {remedy.OwnFormat{Partition: "day=1"}, "the partition day=1", "the partition day=1"},

	"DeclareRemoval":  {remedy.DeclareRemoval, `"column_removal" to warn_only`, "DROP COLUMN"},
	"DeclareAsStored": {remedy.DeclareAsStored, "data source metastore_table", "CREATE TABLE"},
	"RenameOrAppend":  {remedy.RenameOrAppend{From: "a", To: "b"}, `add "a" = "b" to renamed_columns`, "RENAME COLUMN"},

	"DeclareOverFiles":     {remedy.DeclareOverFiles, "another resource with the same location", "the same LOCATION"},
	"DeclareAnew":          {remedy.DeclareAnew, "no moved block", "RENAME TO"},
	"RenameInEngine":       {remedy.RenameInEngine, "import it", "adopts the table"},
	"ForceDatabaseDrop":    {remedy.ForceDatabaseDrop, "apply force_destroy = true", "list its name in force_destroy"},
	"ForceDatabaseReplace": {remedy.ForceDatabaseReplace, "set force_destroy = true", "list its name in force_destroy"},
	"LocateEither":         {remedy.LocateEither, "metastore_database", "CREATE DATABASE"},
	"SetOwner":             {remedy.SetOwner, "Set owner", "SET OWNER"},
	"LeaveOwnerOut":        {remedy.LeaveOwnerOut, "Leave owner out", "-no-owners"},

	"RegisterPartitions": {remedy.RegisterPartitions, "metastore_partitions", "ADD PARTITION"},
	"ReachFiles":         {remedy.ReachFiles, `check_files = "off"`, `check_files = "off"`},

	"AllowColumnDrop":      {remedy.AllowColumnDrop, "set allow_unsafe_column_changes = true", "list the table in allow_unsafe_column_changes"},
	"DeclareRenames":       {remedy.DeclareRenames, "renamed_columns", "RENAME COLUMN"},
	"AddAsOptional":        {remedy.AddAsOptional, "as optional", "without NOT NULL"},
	"LeaveOptional":        {remedy.LeaveOptional, "optional", "NOT NULL"},
	"RemoveRename":         {remedy.RemoveRename, "remove the entry", "remove the RENAME COLUMN"},
	"CorrectRename":        {remedy.CorrectRename, "Correct the entry", "Correct the RENAME COLUMN"},
	"SortWithout":          {remedy.SortWithout, "sort_by", "WRITE ORDERED BY"},
	"IdentifyWithout":      {remedy.IdentifyWithout, "identifier_columns", "SET IDENTIFIER FIELDS"},
	"DeclareOrder":         {remedy.DeclareOrder, "sort_by or identifier_columns", "WRITE ORDERED BY"},
	"SeparateDirectories":  {remedy.SeparateDirectories, "change its name", "RENAME TO"},
	"UseEmptyDirectory":    {remedy.UseEmptyDirectory, "set location", "its LOCATION"},
	"RegisterInstead":      {remedy.RegisterInstead{File: "file:/m.json"}, `register_from = "file:/m.json"`, "register_table"},
	"RenameColumn":         {remedy.RenameColumn{From: "a", To: "b"}, `add "a" = "b" to renamed_columns`, "RENAME COLUMN"},
	"SetFormatVersion":     {remedy.SetFormatVersion{Version: 3}, "format_version = 3", "the property format-version to 3"},
	"OrderPartitionFields": {remedy.OrderPartitionFields{Fields: []string{"a", "b"}}, "a, b, or set format_version = 2", "a, b, or set the property"},
	"MoveToIceberg":        {remedy.MoveToIceberg{Label: "t"}, "to   = metastore_iceberg_table.t", "USING iceberg"},
	"RegisterFrom":         {remedy.RegisterFrom{Table: "db.t", File: "file:/it's"}, `register_from = "file:/it's"`, `register_table('db.t', 'file:/it\'s')`},
	"RegisterLater":        {remedy.RegisterLater{Table: "db.t", File: "file:/m.json"}, `register_from = "file:/m.json"`, "register_table"},
}

func TestEachRemedyHasBothWordings(t *testing.T) {
	// A metastore_ddl has none of these arguments, or takes a list for them. The others have no statements and no forget.
	onlyAttributes := regexp.MustCompile(`\b(format|type|dialect|force_destroy|allow_unsafe_column_changes) =|set (allow_unsafe|force_destroy)|` +
		`format_version|renamed_columns|sort_by|identifier_columns|serde_parameters|in parameters`)
	onlySQL := regexp.MustCompile(`STORED AS|CREATE |ALTER |PROPERTIES|in force_destroy|in allow_unsafe`)
	for name, want := range wordings {
		attributes, sql := want.remedy.InAttributes(), want.remedy.InSQL()
		if !strings.Contains(attributes, want.attributes) || (attributes == "") != (want.attributes == "") || onlySQL.MatchString(attributes) {
			t.Errorf("%s in attributes: got %q, want %q and no SQL", name, attributes, want.attributes)
		}
		if !strings.Contains(sql, want.sql) || onlyAttributes.MatchString(sql) {
			t.Errorf("%s in SQL: got %q, want %q and no argument of another resource", name, sql, want.sql)
		}
	}
}

func TestEveryRemedyIsTested(t *testing.T) {
	paths, _ := filepath.Glob("*.go") // The pattern is well-formed.
	var declared []string
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		for node := range ast.Preorder(file) {
			switch spec := node.(type) {
			case *ast.ValueSpec:
				declared = append(declared, spec.Names[0].Name)
			case *ast.TypeSpec:
				declared = append(declared, spec.Name.Name)
			}
		}
	}
	slices.Sort(declared)
	if diff := cmp.Diff(declared, slices.Sorted(maps.Keys(wordings))); diff != "" {
		t.Errorf("the remedies (-) and the tested ones (+) differ:\n%s", diff)
	}
}

func TestTheClauseOfEachFormatDeclaresIt(t *testing.T) {
	for _, format := range catalog.FormatNames() {
		clause := remedy.UseFormat{Format: format}.Clause()
		tables, err := ddl.Parse("CREATE EXTERNAL TABLE d.t (a string) " + clause)
		if err != nil || tables[0].Storage.Format() != format {
			t.Errorf("%s for %s: got %+v, %v", clause, format, tables, err)
		}
	}
}
