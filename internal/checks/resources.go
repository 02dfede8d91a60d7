package checks

// These checks find resources of one configuration that would work against each other.
var (
	// DropsDeclared finds an object or a partition that one resource would drop while another resource declares it. To move an object
	// between resources, see [refactoring](refactoring.md).
	DropsDeclared = binding("drops_declared")

	// DeclaredTwice finds two resources that would create, rename or replace the same object, or that give the same partition different
	// locations.
	DeclaredTwice = binding("declared_twice")

	// ManagedTwice finds two resources that manage the same existing object. Each resource may undo the other's changes.
	ManagedTwice = advisory("managed_twice")

	// NameReused finds a name that one resource gives up while another resource creates an object with that name. Terraform may run the
	// two in either order, so use two applies.
	NameReused = binding("name_reused")

	// ParentDropped finds a database or a table that would be dropped, renamed or replaced while another resource still declares
	// something in it.
	ParentDropped = binding("parent_dropped")

	// PartitionsListedTwice finds a partition that two resources list. Each resource may undo the other's changes.
	PartitionsListedTwice = advisory("partitions_listed_twice")

	// PartitionsMayMove reports a plan that drops partitions, and lists other partitions that are not known until the apply. If those
	// turn out to be the same partitions, they may be recreated without their statistics.
	PartitionsMayMove = advisory("partitions_may_move")

	// SyncedPartitionsDropped finds listed partitions that the plan drops, and that a partition sync would register again. Readers miss
	// their rows in the meantime.
	SyncedPartitionsDropped = advisory("synced_partitions_dropped")

	// SyncConflict finds a partition sync that would drop, register or move partitions which another resource lists or drops. It also
	// finds a partition sync that is removed in the same plan in which its table's change needs it.
	SyncConflict = binding("sync_conflict")
)
