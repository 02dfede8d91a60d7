// Package run is what the resources of one plan, or of one apply, learn of each other, and how they may clash. It does no I/O.
package run

import (
	"slices"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// A Run is what the resources of one plan, or of one apply, learn of each other. Its zero value is
// ready, and it is safe for concurrent use.
//
// Terraform shows a provider one resource at a time, without its address, and in any order unless
// one refers to another. So each resource states its part in an object, and whichever comes second
// of two that clash gets the error.
type Run struct {
	mu          sync.Mutex
	objects     map[catalog.Key]*object
	directories DirectoryTree
	identities  map[string]*identity
	inherits    map[catalog.Key]*inheritClaims
	partitions  possibleClash
	// newest has the latest time and the highest serial of all that was refreshed.
	newest catalog.Origin
}

// object is all that a run knows about one name.
type object struct {
	roles []Role
	// held is set if some resource has the object in its state, and does not forget it.
	held bool
	// refreshed is the object as the refresh of some resource found it.
	refreshed *Refreshed
	// renamedTo and renamedFrom link the two names of a rename in this run.
	renamedTo, renamedFrom catalog.Key
	// renamedEarlier were renamed from this name by earlier applies.
	renamedEarlier []Refreshed

	planned    *PlannedObject
	partitions partitionClaims
	// hasOwnPartitions is set if a renamed table's claims to partitions are here, and not under its old name.
	hasOwnPartitions bool
	// occupants are the claims to directories that were made under this name.
	occupants []*Occupant
}

// Refreshed is an object of some resource's state, as its refresh found it.
type Refreshed struct {
	Key    catalog.Key
	Origin catalog.Origin
	// Iceberg is set by a metastore_table that holds such a table, and UUID by a resource that has read its metadata.
	Iceberg bool
	UUID    string
	// Unreached is why an Iceberg table's metadata could not be read, if the refresh has left that for the plan to judge.
	Unreached error
}

// PlannedObject is what other resources need to know of an object that the run creates or changes.
type PlannedObject struct {
	// Location is empty if it is not known yet.
	Location string
	// LocationUnknown tells that from a database which is to have none.
	LocationUnknown bool
	// DefaultsLocation is set for a new database whose location is left to the server.
	DefaultsLocation bool
	// PartitionKeys count only if KeysKnown. A name or type that is not known is empty.
	PartitionKeys []catalog.Column
	KeysKnown     bool
	// Columns are all that a view could read, or nil if the resource does not manage them. A name or type that is not known is empty.
	Columns []catalog.Column
	// Table is set for a table or a view.
	Table *plan.TablePlan
	// Iceberg is set, instead of Table, for such a table. IcebergColumns are then its Columns with their true types.
	Iceberg        bool
	IcebergColumns []iceberg.Column
}

// object must be called under the lock.
func (r *Run) object(key catalog.Key) *object {
	if r.objects == nil {
		r.objects = map[catalog.Key]*object{}
	}
	if r.objects[key] == nil {
		r.objects[key] = &object{}
	}
	return r.objects[key]
}

func (r *Run) lock() (unlock func()) {
	r.mu.Lock()
	return r.mu.Unlock
}

// NoteRefresh records what a refresh found, and the names that the object had before.
func (r *Run) NoteRefresh(refreshed Refreshed, formerly ...catalog.Key) {
	defer r.lock()()
	r.object(refreshed.Key).refreshed = &refreshed
	r.newest.Created = max(r.newest.Created, refreshed.Origin.Created)
	r.newest.Serial = max(r.newest.Serial, refreshed.Origin.Serial)
	for _, key := range formerly {
		r.object(key).renamedEarlier = append(r.object(key).renamedEarlier, refreshed)
	}
}

// NewestRefreshed returns an origin that no object refreshed so far comes after.
func (r *Run) NewestRefreshed() catalog.Origin {
	defer r.lock()()
	return r.newest
}

// Refreshed returns the object of this name, if the refresh of some resource has found it.
func (r *Run) Refreshed(key catalog.Key) (Refreshed, bool) {
	defer r.lock()()
	if refreshed := r.object(key).refreshed; refreshed != nil {
		return *refreshed, true
	}
	return Refreshed{}, false
}

// PresentName returns the name of the table that once had this one, and has this origin. If none is known, that is the same name.
func (r *Run) PresentName(former catalog.Key, origin catalog.Origin) catalog.Key {
	defer r.lock()()
	for _, refreshed := range r.object(former).renamedEarlier {
		if origin != (catalog.Origin{}) && !origin.Differs(refreshed.Origin) {
			return refreshed.Key
		}
	}
	return former
}

// Claim records a resource's part in an object, and returns its clash with another's, if any.
func (r *Run) Claim(key catalog.Key, role Role) problem.List {
	defer r.lock()()
	return r.claim(key, role)
}

func (r *Run) claim(key catalog.Key, role Role) (ps problem.List) {
	o := r.object(key)
	for _, earlier := range o.roles {
		if found := clash(key, earlier, role); len(ps) == 0 || found.HasError() && !ps.HasError() {
			ps = found
		}
	}
	// Thousands of tables may rely on one database.
	if role != ReliesOn || !slices.Contains(o.roles, role) {
		o.roles = append(o.roles, role)
	}
	return ps
}

// Rename claims both names of a table that gets another.
func (r *Run) Rename(from, to catalog.Key) problem.List {
	defer r.lock()()
	r.object(from).renamedTo, r.object(to).renamedFrom = to, from
	return append(r.claim(from, Leaves), r.claim(to, Arrives)...)
}

// Replace changes a resource's claim, which Terraform first had it make as for an update, to that
// of a replacement. A tainted object's resource has claimed to create it.
func (r *Run) Replace(key catalog.Key) problem.List {
	defer r.lock()()
	o := r.object(key)
	if at := slices.Index(o.roles, Keeps); at >= 0 {
		o.roles[at] = Creates
	}
	r.object(o.renamedTo).renamedFrom, o.renamedTo = catalog.Key{}, catalog.Key{}
	return r.claim(key, Replaces)
}

// Has reports whether some resource has one of these parts in an object.
func (r *Run) Has(key catalog.Key, roles ...Role) bool {
	defer r.lock()()
	return slices.ContainsFunc(r.object(key).roles, func(role Role) bool { return slices.Contains(roles, role) })
}

// NameBeforeRun returns the name that a table had when the run began.
func (r *Run) NameBeforeRun(key catalog.Key) catalog.Key {
	defer r.lock()()
	return r.nameBeforeRun(key)
}

func (r *Run) nameBeforeRun(key catalog.Key) catalog.Key {
	if from := r.object(key).renamedFrom; from != (catalog.Key{}) {
		return from
	}
	return key
}

// Plan records how the run leaves an object, for the resources that refer to it.
func (r *Run) Plan(key catalog.Key, planned PlannedObject) {
	defer r.lock()()
	r.object(key).planned = &planned
}

// Planned returns how the run leaves an object, if it creates or changes it.
func (r *Run) Planned(key catalog.Key) (PlannedObject, bool) {
	defer r.lock()()
	if planned := r.object(key).planned; planned != nil {
		return *planned, true
	}
	return PlannedObject{}, false
}
