package modeltest

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/provider/providertest/standin"
)

// An outcome is a way in which a step may end.
type outcome string

const (
	applied     outcome = "applied"
	nothingToDo outcome = "nothing to do"
	refused     outcome = "refused by the plan"
	stale       outcome = "stale, and said so"
)

// A plan that passes applies, but for what Terraform shows a provider late or never. The guides list each of these cases.
const (
	stoppedAsWarned       outcome = "stopped where the plan had warned"
	stoppedAtUnknown      outcome = "stopped at a value that the plan did not know"
	stoppedAtCreatesFirst outcome = "stopped at create_before_destroy"
	stoppedAtLiteralName  outcome = "stopped at partitions that do not refer to their table's resource"
	stoppedAtTainted      outcome = "stopped at a tainted table with a new name"
	stoppedByLastChanges  outcome = "stale, and stopped by Terraform at last_changes"
)

// reports tells whether any diagnostic is a finding of one of the checks.
func reports(ds standin.Diagnostics, anyOf ...problem.Check) bool {
	return slices.ContainsFunc(ds, func(d standin.Diagnostic) bool {
		return slices.ContainsFunc(anyOf, func(c problem.Check) bool { return strings.Contains(d.Detail, c.Ending()) })
	})
}

// broke tells whether the provider broke Terraform's rules, or met a failure that none of its checks explains.
func broke(ds standin.Diagnostics) bool {
	return slices.ContainsFunc(ds, func(d standin.Diagnostic) bool {
		// An import may fail, since the model also imports objects that are gone.
		failedImport := strings.HasPrefix(d.Summary, "Cannot import")
		unexplained := reports(standin.Diagnostics{d}, checks.OperationFailed, checks.SyncFailed) && !failedImport
		return unexplained || strings.HasPrefix(d.Summary, "Provider produced") || strings.Contains(d.Detail, "bug in the provider")
	})
}

// A failedApply is what the judge knows of one.
type failedApply struct {
	config configuration
	// state is that before the plan.
	state                           recordedState
	plan                            planReport
	diagnostics                     standin.Diagnostics
	changedSincePlan, someIsTainted bool
}

func (f failedApply) judge() (outcome, error) {
	others := slices.DeleteFunc(slices.Clone(f.diagnostics), func(d standin.Diagnostic) bool {
		return f.changedSincePlan && strings.HasSuffix(d.Summary, "inconsistent final plan") && strings.Contains(d.Detail, "last_changes")
	})
	switch {
	case broke(others):
	case !others.HasError():
		return stoppedByLastChanges, nil
	case f.changedSincePlan && reports(others, checks.StalePlan, checks.TableHasData):
		return stale, nil
	case reports(f.plan.diagnostics, checks.NotEmptyYet, checks.NoSuchTable):
		return stoppedAsWarned, nil
	case f.config.unknown != "":
		return stoppedAtUnknown, nil
	case f.config.createsFirst != "" && (strings.Contains(others.String(), "create_before_destroy") || reports(others, checks.DropsDeclared)):
		return stoppedAtCreatesFirst, nil
	case f.config.namesADeclaredTableLiterally() && reports(others, checks.NoSuchTable, checks.DropsDeclared, checks.TableHasData):
		return stoppedAtLiteralName, nil
	case f.someIsTainted && f.replacesUnderNewName() && reports(others, checks.TableHasData):
		return stoppedAtTainted, nil
	}
	return "", fmt.Errorf("a plan that passed did not apply:\n%s", f.diagnostics)
}

// namesADeclaredTableLiterally is true where Terraform may take some partitions and their table in either order.
func (c configuration) namesADeclaredTableLiterally() bool {
	return slices.ContainsFunc(c.partitions, func(p partitionsBlock) bool {
		return slices.ContainsFunc(c.declared(), func(o objectBlock) bool { return o.id() == p.table })
	})
}

func (f failedApply) replacesUnderNewName() bool {
	return slices.ContainsFunc(f.plan.changes, func(c standin.Change) bool {
		return c.Action == standin.Replace && slices.ContainsFunc(f.config.objects, func(o objectBlock) bool {
			return o.address == c.Address && o.name != f.state[c.Address].name
		})
	})
}
