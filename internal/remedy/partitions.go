package remedy

import (
	"fmt"
	"strings"
)

// The remedies for partitions that do not follow their table.
var (
	Cascade = worded(
		"Set cascade = true, or leave it out, to give the partitions the new columns.",
		"End the ALTER with CASCADE, in place of any RESTRICT, or set cascade = true, to give the partitions the new columns.")
	CascadeInstead = worded(
		"This problem arises only because the partitions keep their old columns. "+Cascade.InAttributes(),
		"This problem arises only because the partitions keep their old columns. "+Cascade.InSQL())
	KeepPartitionColumns = worded(
		`Set cascade = false on the table, and leave "columns" out of the inherit of its partition sync.`,
		`End the ALTER with RESTRICT, and leave "columns" out of the inherit of the table's partition sync.`)
	CopyPartitions = alike("The table's partition sync relocates a partition only if the new location has a directory with the partition's " +
		"name and its files. Copy each partition's whole directory to the new location, where the provider can see it, " +
		"or drop those partitions. Then plan again.")
	BringPartitionsIn = alike("The table's partition sync gives a partition the new format only if the partition had the table's old " +
		"format, and ends up in the table's location. Write the partitions' files there in the new format, " +
		`and add "location" to the partition sync's inherit. Or drop those partitions.`)
	RelocateInFormat = alike("The partition sync would relocate a partition to this directory, and leave the partition in that format. " +
		`Either write the files in the table's format and have "format" in inherit, or copy the files as they are and leave "format" out.`)
	RegisterAnew = alike("Declare a new table over the files that have the new bucketing, and have a metastore_partition_sync register its partitions.")
)

// Inherit has a sync carry the partitions along with their table.
type Inherit struct {
	Traits []string
}

// InAttributes implements [problem.Remedy].
func (r Inherit) InAttributes() string {
	return fmt.Sprintf(`To have the partitions follow the table, add a metastore_partition_sync for the table with inherit = ["%s"]. `+
		"Apply the partition sync first, and then make this change. "+
		"Terraform plans a table before its partition sync, so the table knows only of a partition sync that an apply has created or "+
		"changed since release 0.3.0. If this configuration already has such a resource, name this check in warn_only for one apply. "+
		"The partition sync's own plan then shows which partitions it changes.",
		strings.Join(r.Traits, `", "`))
}

// InSQL implements [problem.Remedy]. A sync is a resource of its own beside SQL files too.
func (r Inherit) InSQL() string { return r.InAttributes() }

// OwnFormat is for a finding that holds only for a partition with another format than its table's.
type OwnFormat struct {
	Partition string
}

// InAttributes implements [problem.Remedy].
func (r OwnFormat) InAttributes() string {
	return "The format in question is that of the partition " + r.Partition + ", and not the table's. Write the partition's files again in the table's " +
		"format, or drop the partition."
}

// InSQL implements [problem.Remedy].
func (r OwnFormat) InSQL() string { return r.InAttributes() }
