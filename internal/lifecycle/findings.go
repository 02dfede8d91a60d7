package lifecycle

import (
	"errors"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

// alreadyExists refuses to create over an existing object, and shows the ways to have it.
// The address is where an import would put it, such as metastore_table.trips.
func alreadyExists(kind string, key catalog.Key, address string) (ps problem.List) {
	checks.AlreadyExists.Errorf(&ps, problem.Path{"name"}, "The "+kind+" already exists",
		"The metastore already has %s, and nothing is overwritten.", key).
		Advise(remedy.Moved).Offer(remedy.Import{Address: address, ID: key.String()})
	return ps
}

// NoLongerHolds goes with an error that an apply finds where its plan found none.
func NoLongerHolds() (ps problem.List) {
	checks.StalePlan.Errorf(&ps, nil, "The plan no longer holds",
		"The metastore has changed since the plan was made, or the cause of the other error was not known during the plan. Plan again.")
	return ps
}

// madeAnew warns that a refresh has found another object under a resource's name.
func madeAnew(held Held, found catalog.Origin) (ps problem.List) {
	if held.Origin.Differs(found) {
		checks.MadeAnew.Warnf(&ps, nil, "Recreated by another client",
			"%s was dropped, and created again at %s. This plan is for the new object.", held.Key, found)
	}
	return ps
}

// FailedToChange is [problem.List.Failed] for the change of an object that the plan saw.
func FailedToChange(ps *problem.List, operation string, key catalog.Key, err error) bool {
	if errors.Is(err, store.ErrNotFound) && !writer.IsUnconfirmed(err) {
		checks.StalePlan.Errorf(ps, nil, "The plan is stale", "Another client has dropped or renamed %s since the plan. Plan again.", key)
		return true
	}
	return ps.Failed(operation, err)
}

// WithDestroyAdvice is for errors that the files alone can cause. A destroy begins with a refresh and
// a plan that a provider cannot tell from any other, so they stop it too.
func WithDestroyAdvice(ps problem.List) problem.List {
	for i := range ps {
		if !ps[i].Warning {
			ps[i].Offer(remedy.DestroyUnread)
		}
	}
	return ps
}

// NoSuchTable is for a resource of partitions whose table is missing.
func NoSuchTable(key catalog.Key) (ps problem.List) {
	checks.NoSuchTable.Errorf(&ps, problem.Path{"table"}, "No such table",
		"The metastore has no table %s.", key).Advise(remedy.CreateTable)
	return ps
}
