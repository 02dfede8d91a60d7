package remedy

import "fmt"

// The remedies for a change of a table's columns.
var (
	DeclareRemoval = worded(
		`If you mean to remove the column, add "column_removal" to warn_only for one apply. `+
			"If another client has added the column, add it to columns.",
		"If you mean to remove the column, keep it in the CREATE TABLE, and add an ALTER TABLE ... DROP COLUMN, or a CHANGE COLUMN for a field. "+
			"If another client has added the column, add it to the files.")
	DeclareAsStored = worded(
		"Declare the setting as the table has it now. The data source metastore_table shows the stored values.",
		"Write the setting into the CREATE TABLE as the table has it now. The command metastore export shows the stored values.")
)

// RenameOrAppend tells a renamed column from a new one, where files are read by position.
type RenameOrAppend struct {
	From, To string
}

// InAttributes implements [problem.Remedy].
func (r RenameOrAppend) InAttributes() string {
	return fmt.Sprintf("If you are renaming the column, add %q = %q to renamed_columns. %s", r.From, r.To, r.toAppend())
}

// InSQL implements [problem.Remedy].
func (r RenameOrAppend) InSQL() string {
	return "If you are renaming the column, keep the old name in the CREATE TABLE, and add an ALTER TABLE ... RENAME COLUMN, " +
		"or a CHANGE COLUMN for a field. " + r.toAppend()
}

func (r RenameOrAppend) toAppend() string {
	return fmt.Sprintf("If you are adding a new column, list %q in its old place, and append %q after it.", r.From, r.To)
}
