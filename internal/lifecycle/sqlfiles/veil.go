package sqlfiles

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// A veil keeps the values of variables out of what one operation shows. Any of them may be sensitive, and Terraform does not say which.
type veil struct {
	// held has the state's objects, by id.
	held map[string]veiledObject
	// draft is that of a plan or an apply, once there is one. It knows where the files use variables.
	draft *draft
}

type veiledObject struct {
	statement, shown string
	// mask is shared, and never changed. It is nil for an object without variables.
	mask *lifecycle.Mask
}

// lift returns a veil for a state, and the state with its real statements.
func lift(state lifecycle.Record[plan.DDL]) (*veil, lifecycle.Record[plan.DDL]) {
	masks := map[string]*lifecycle.Mask{}
	for _, group := range state.Memory.Masks {
		for _, id := range group.IDs {
			masks[id] = &group.Mask
		}
	}
	v, statements := &veil{held: make(map[string]veiledObject, len(state.Value.Objects.Content))}, maps.Clone(state.Value.Objects.Content)
	for id, shown := range statements {
		o := veiledObject{statement: shown.Content, shown: shown.Content, mask: masks[id]}
		if o.mask == nil && strings.Contains(o.shown, "${") { // The state is of an earlier release: see [plan.DDL.Reopened].
			o.mask = new(lifecycle.Mask)
			o.mask.Values, o.mask.Parts = ddl.HiddenVariables(o.shown, plan.Entries(state.Value.Variables))
		}
		if o.mask != nil {
			o.statement = ddl.Reveal(strings.TrimSuffix(o.shown, revisionLine(o.mask.Revision)), o.mask.Parts)
			statements[id] = plan.Set(o.statement)
		}
		v.held[id] = o
	}
	state.Value.Objects.Content = statements
	return v, state
}

func revisionLine(revision int) string {
	if revision == 0 {
		return ""
	}
	return fmt.Sprintf("\n-- Changes of the hidden values: %d", revision)
}

func (o veiledObject) values() []ddl.UsedValue {
	if o.mask == nil {
		return nil
	}
	return o.mask.Values
}

// with returns the object with another statement, or with other values hidden.
func (o veiledObject) with(statement string, values []ddl.UsedValue) veiledObject {
	if len(values) == 0 {
		return veiledObject{statement: statement, shown: statement}
	}
	mask := &lifecycle.Mask{Values: values}
	shown, parts := ddl.Hide(statement, values)
	if mask.Parts = parts; o.mask != nil && len(parts) > 0 {
		mask.Revision = o.mask.Revision
		if shown+revisionLine(mask.Revision) == o.shown || changesValue(o.mask.Values, values) {
			mask.Revision++
		}
	}
	return veiledObject{statement, shown + revisionLine(mask.Revision), mask}
}

func changesValue(before, after []ddl.UsedValue) bool {
	return slices.ContainsFunc(after, func(now ddl.UsedValue) bool {
		return slices.ContainsFunc(before, func(old ddl.UsedValue) bool { return old.Variable == now.Variable }) &&
			!slices.ContainsFunc(before, func(old ddl.UsedValue) bool { return old.Text == now.Text })
	})
}

func (v *veil) declarations() *ddl.Declarations {
	if v.draft == nil {
		return nil
	}
	return v.draft.sql
}

// usedIn returns what the files' variables put into an object. A write-only variable has put in only its placeholder.
func (v *veil) usedIn(id string) []ddl.UsedValue {
	if sql := v.declarations(); sql != nil && sql.Object(id) != nil {
		return slices.DeleteFunc(sql.UsedValues(sql.Object(id)), isWriteOnly)
	}
	return nil
}

func isWriteOnly(v ddl.UsedValue) bool { return writeOnlyPattern.FindString(v.Text) == v.Text }

// planned returns an object as a plan shows it. One that stays as it is does not change its looks, which would be a diff.
func (v *veil) planned(id, statement string) veiledObject {
	if held := v.held[id]; held.statement != statement {
		return held.with(statement, v.usedIn(id))
	}
	return v.held[id]
}

// applied is planned, but also notes the values in an imported object, for findings and a later drift to hide.
func (v *veil) applied(id, statement string) veiledObject {
	o := v.planned(id, statement)
	if o.mask == nil {
		if values := v.usedIn(id); len(values) > 0 {
			o.mask = &lifecycle.Mask{Values: values}
		}
	}
	return o
}

func (v *veil) refreshed(id, statement string) veiledObject {
	held, found := v.held[id]
	switch {
	case !found: // An apply has renamed it, and could not confirm that.
		return held.with(statement, v.heldValues())
	case held.statement == statement: // New labels in an imported statement would look like a drift.
		return held
	case held.mask == nil:
		return held.with(statement, nil)
	}
	labelled, _ := ddl.Hide(held.statement, held.mask.Values)
	return held.with(statement, ddl.WithChangedValues(held.mask.Values, labelled, statement))
}

func (v *veil) heldValues() (values []ddl.UsedValue) {
	seen := map[ddl.UsedValue]bool{}
	for _, id := range slices.Sorted(maps.Keys(v.held)) {
		for _, value := range v.held[id].values() {
			if !seen[value] {
				values, seen[value] = append(values, value), true
			}
		}
	}
	return values
}

// shown returns planned statements as Terraform is to see them.
func (v *veil) shown(statements map[string]plan.Text) map[string]plan.Text {
	statements = maps.Clone(statements)
	for id, statement := range statements {
		if statement.IsSet() {
			statements[id] = plan.Set(v.planned(id, statement.Content).shown)
		}
	}
	return statements
}

// cover is the reverse of lift.
func cover(state lifecycle.Record[plan.DDL], veiled func(id, statement string) veiledObject) lifecycle.Record[plan.DDL] {
	statements, masks := maps.Clone(state.Value.Objects.Content), map[*lifecycle.Mask][]string{}
	for id, statement := range statements {
		if o := veiled(id, statement.Content); o.mask != nil {
			statements[id], masks[o.mask] = plan.Set(o.shown), append(masks[o.mask], id)
		}
	}
	groups := map[string]lifecycle.MaskGroup{}
	for mask, ids := range masks {
		text, _ := json.Marshal(mask) // It holds only text, numbers and flags.
		groups[string(text)] = lifecycle.MaskGroup{Mask: *mask, IDs: append(groups[string(text)].IDs, ids...)}
	}
	state.Value.Objects.Content, state.Memory.Masks = statements, nil
	for _, text := range slices.Sorted(maps.Keys(groups)) {
		slices.Sort(groups[text].IDs)
		state.Memory.Masks = append(state.Memory.Masks, groups[text])
	}
	return state
}

// conceal takes out of findings the values that statements hide, and the write-only ones. It leaves a value that an object's id shows anyway.
func (v *veil) conceal(ps problem.List, writeOnly plan.Map[string]) problem.List {
	if len(ps) == 0 {
		return ps
	}
	values, ids := v.heldValues(), slices.Collect(maps.Keys(v.held))
	if sql := v.declarations(); sql != nil {
		values, ids = append(values, sql.AllUsedValues()...), slices.AppendSeq(ids, maps.Keys(v.draft.stepOf))
	}
	allIDs := strings.Join(ids, " ")
	values = slices.DeleteFunc(values, func(value ddl.UsedValue) bool {
		return isWriteOnly(value) || hasStandIn(value.Text) || len(textcheck.Occurrences(allIDs, strings.ToLower(value.Text), false)) > 0
	})
	for name, value := range writeOnly.Content {
		values = append(values, ddl.UsedValue{Variable: name, Text: value.Content})
	}
	slices.SortStableFunc(values, func(a, b ddl.UsedValue) int { return len(b.Text) - len(a.Text) })
	for _, value := range values {
		for _, spelling := range value.Spellings() {
			textcheck.Conceal(ps, spelling, value.Label())
		}
	}
	return ps
}
