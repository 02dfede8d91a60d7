package lifecycle

import (
	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/run"
)

// claimExisting claims the object that a state holds, and its new name if that is known and another.
func (s *Session) claimExisting(from, to catalog.Key, named bool) problem.List {
	s.declares.Store(true)
	if named && to != from {
		return s.run.Rename(from, to)
	}
	return s.run.Claim(from, run.Keeps)
}

// claimCreation claims the name of a new object. The memory that it returns says whether the create replaces one.
func (s *Session) claimCreation(key catalog.Key, named bool, memory Memory, ps *problem.List) Memory {
	s.declares.Store(true)
	if named && !memory.IsReplacement() {
		clashes := ps.Add(s.run.Claim(key, run.Creates))
		// If a refresh has found the object and no other resource has claimed it, it is this resource's own, and tainted.
		// Should it be another's after all, that one's claim will clash.
		if found, refreshed := s.run.Refreshed(key); refreshed && !clashes {
			memory.PlannedFrom, memory.Held = key, Held{Key: key, Origin: found.Origin, UUID: found.UUID}
		}
	}
	if memory.IsReplacement() {
		ps.Add(s.run.Replace(memory.PlannedFrom))
	} else {
		// This may yet replace a tainted object, whose name was another or is not known.
		memory.NewestRefreshed = s.run.NewestRefreshed()
	}
	return memory
}

// CheckUnclaimed keeps a destroy from dropping what another resource of this apply has declared.
// The plan finds that, unless the other's name was unknown.
func (s *Session) CheckUnclaimed(key catalog.Key, roles ...run.Role) (ps problem.List) {
	if s.run.Has(key, append(roles, run.Keeps, run.Creates)...) {
		checks.DropsDeclared.Errorf(&ps, nil, "One resource drops what another declares",
			"%s is left as it is, since another resource of this apply declares it, which the plan could not know. Plan again.", key)
	}
	return ps
}

// softenUnlessDestroy takes the refusal to drop an object that is not empty, and makes it a warning where it may be wrong.
//
// The same plan may destroy those contents too. Terraform plans them first in a destroy, but in any
// order when they leave the configuration. So the refusal stands only in what looks like a destroy:
// a plan that refreshes nothing and keeps nothing. It also stands in a batch, which has planned its own drops by then.
func (s *Session) softenUnlessDestroy(batch *Batch, refusal problem.List) problem.List {
	if batch != nil {
		return refusal
	}
	var ps problem.List
	for _, p := range refusal {
		if s.refreshed.Load() || s.declares.Load() {
			checks.NotEmptyYet.Warnf(&ps, p.Path, "Not empty yet",
				"If this plan destroys the object's contents too, you need do nothing. If the plan keeps or moves them, the apply will stop here: %s",
				p.Detail).
				Advise(p.Remedy)
		} else {
			ps = append(ps, *p.Offer(remedy.PlanWithRefresh))
		}
	}
	return ps
}
