package tables

// The tests that drive the resource import the provider, and so cannot be in this package. They share its servers.
var (
	LockingHive  = lockingHive
	LocklessHive = locklessHive
	OnEachHive   = onEachHive
	Columns      = columns
)
