package plan_test

import (
	"strings"

	"pgregory.net/rapid"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hiverelease"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// The values come from small sets, so that a configuration often meets its own state.

type at = problem.Path

func key(name string) problem.MapKey { return problem.MapKey(name) }

func one[T any](t *rapid.T, label string, choices ...T) T {
	return choices[rapid.IntRange(0, len(choices)-1).Draw(t, label)]
}

func sometimes(t *rapid.T, label string) bool { return one(t, label, false, false, false, true) }

// text is null for "".
func text(t *rapid.T, label string, choices ...string) plan.Text {
	return plan.OptionalText(one(t, label, choices...))
}

func drawServer(t *rapid.T) catalog.Server {
	return hiverelease.Release{Major: one(t, "hive", 3, 2, 4)}.Server()
}

func drawParameters(t *rapid.T, label string) plan.Map[string] {
	if sometimes(t, "no "+label) {
		return plan.Map[string]{}
	}
	entries := map[string]string{}
	for _, name := range []string{"team", "tier"} {
		if value := one(t, label+" "+name, "absent", "a", "b", ""); value != "absent" {
			entries[name] = value
		}
	}
	return plan.TextMap(entries)
}

func anyCase(t *rapid.T, value *plan.Text) {
	if value.IsSet() {
		value.Content = one(t, "case", func(s string) string { return s }, strings.ToLower, strings.ToUpper)(value.Content)
	}
}

func anySlash(t *rapid.T, location *plan.Text) {
	if location.IsSet() {
		location.Content = strings.TrimSuffix(location.Content, "/") + one(t, "slash", "", "/")
	}
}

// columns reads "name type, name type".
func columns(spec string) plan.List[plan.Column] {
	return plan.ListOf(strings.FieldsFunc(spec, func(r rune) bool { return r == ',' }), func(column string) plan.Value[plan.Column] {
		words := strings.Fields(column)
		return plan.Set(plan.Column{Name: plan.Set(words[0]), Type: plan.Set(words[1])})
	})
}

func drawColumns(t *rapid.T, specs ...string) plan.List[plan.Column] {
	list := columns(one(t, "columns", specs...))
	for i := range list.Content {
		list.Content[i].Content.Comment = text(t, "column comment", "", "", "note")
	}
	return list
}

func respellColumns(t *rapid.T, list plan.List[plan.Column]) {
	for i := range list.Content {
		column := &list.Content[i].Content
		anyCase(t, &column.Name)
		anyCase(t, &column.Type)
		if column.Comment.Content == "" {
			column.Comment = one(t, "no comment", plan.Text{}, plan.Set(""))
		}
	}
}
