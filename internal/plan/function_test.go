package plan_test

import (
	"cmp"
	"strings"

	"pgregory.net/rapid"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

type functionWorld struct {
	stored   catalog.Function
	recorded *plan.Function
	owned    plan.Ownership
}

func (w functionWorld) state() *plan.Function { return w.recorded }

func (w functionWorld) plan(config plan.Function) (plan.Function, plan.Action, problem.List) {
	planned, action := plan.ForFunction(config, w.recorded, w.owned)
	return planned, action, config.Validate()
}

func (w functionWorld) apply(config plan.Function) world[plan.Function] {
	state, action := plan.ForFunction(config, w.recorded, w.owned)
	switch action {
	case plan.Create:
		w.stored = catalog.FunctionChange{After: state.Declared()}.Apply(catalog.Function{})
		state, w.owned = state.Created(config)
	case plan.Update:
		w.stored, w.owned = w.recorded.ChangeTo(state).Apply(w.stored), config.Owns(w.owned)
	}
	w.recorded = new(state.Refreshed(w.stored, w.owned))
	return w
}

func (w functionWorld) useByEngines() world[plan.Function] {
	w.stored.Owner = cmp.Or(w.stored.Owner, "hive")
	w.recorded = new(w.recorded.Refreshed(w.stored, w.owned))
	return w
}

func (w functionWorld) reimport() world[plan.Function] {
	imported, _ := plan.ImportFunction(w.stored)
	w.recorded, w.owned = &imported, nil
	return w
}

func drawAddresses(t *rapid.T, label string) plan.List[string] {
	if sometimes(t, "no "+label) {
		return plan.List[string]{}
	}
	return plan.TextList(strings.Fields(one(t, label, "", "s3://code/a", "s3://code/a s3://code/b", "s3://code/b s3://code/a")))
}

var functionEdits = []func(*rapid.T, *plan.Function){
	func(t *rapid.T, c *plan.Function) { c.Database = text(t, "database", "sales", "maps") },
	func(t *rapid.T, c *plan.Function) { c.Name = text(t, "name", "mask", "hide") },
	func(t *rapid.T, c *plan.Function) { c.Class = text(t, "class", "a.Mask", "a.mask") },
	func(t *rapid.T, c *plan.Function) { c.Owner = text(t, "owner", "", "etl", "bi") },
	func(t *rapid.T, c *plan.Function) { c.Jars = drawAddresses(t, "jars") },
	func(t *rapid.T, c *plan.Function) { c.Files = drawAddresses(t, "files") },
	func(t *rapid.T, c *plan.Function) { c.Archives = drawAddresses(t, "archives") },
}

func withJar(uri string) func(*plan.Function) {
	return func(c *plan.Function) { c.Jars = plan.TextList([]string{uri}) }
}

var functions = subject[plan.Function]{
	empty: func(*rapid.T) world[plan.Function] { return functionWorld{} },
	valid: allOf(plan.Function{}, functionEdits),
	edit:  someOf(functionEdits),
	respell: func(t *rapid.T, c plan.Function) plan.Function {
		anyCase(t, &c.Database)
		anyCase(t, &c.Name)
		return c
	},
	generate: plan.Function.AsConfiguration,
	base:     plan.Function{Database: plan.Set("sales"), Name: plan.Set("mask"), Class: plan.Set("a.Mask")},
	mistakes: []mistake[plan.Function]{
		{summary: "Invalid function name", make: func(c *plan.Function) { c.Name = plan.Set("sales.mask") }, proof: []at{{"name"}}},
		{summary: "Invalid class name", make: func(c *plan.Function) { c.Class = plan.Set("a/Mask") }, proof: []at{{"class"}}},
		{summary: "Invalid resource", make: withJar("s3://code/a.jar\n"), proof: []at{{"jars", 0}}},
		{summary: "Invalid resource", make: withJar("s3://code/${env}/a.jar"), proof: []at{{"jars", 0}}},
		{summary: "Invalid resource", make: withJar("s3a://key:secret@code/a.jar"), proof: []at{{"jars", 0}}},
	},
}
