package sqlfiles

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// The files are read with a placeholder for each write-only variable, and the statements keep that. It has the version in it, so
// a new version changes the statements that use it and no others. Only what is handed to an object's own resource gets the value.

var writeOnlyPattern = regexp.MustCompile(`<write-only:([^:<>]*):-?\d+>`)

func hasWriteOnly(text string) bool {
	return strings.Contains(text, "<write-only:") && writeOnlyPattern.MatchString(text)
}

func writeOnlyNames(config plan.DDL) []string {
	return slices.Sorted(maps.Keys(config.VariablesWO.Content))
}

// withPlaceholders adds a variable for each of the names.
func withPlaceholders(arguments plan.DDL, names []string) plan.DDL {
	if arguments.VariablesWO.IsUnknown() {
		arguments.Variables = arguments.VariablesWO
	}
	if len(names) == 0 || arguments.Variables.IsUnknown() {
		return arguments
	}
	variables := map[string]plan.Text{}
	maps.Copy(variables, arguments.Variables.Content)
	for _, name := range names {
		variables[name] = plan.Unknown[string]()
		if version := arguments.VariablesWOVersion; !version.IsUnknown() {
			variables[name] = plan.Set(fmt.Sprintf("<write-only:%s:%d>", url.QueryEscape(name), version.Content))
		}
	}
	arguments.Variables = plan.Set(variables)
	return arguments
}

func variableOf(placeholder string) string {
	name, _ := url.QueryUnescape(writeOnlyPattern.FindStringSubmatch(placeholder)[1]) // One that is malformed names no variable.
	return name
}

// filledIn leaves a placeholder whose value is not known yet.
func filledIn(text string, writeOnly plan.Map[string]) string {
	return writeOnlyPattern.ReplaceAllStringFunc(text, func(placeholder string) string {
		if value := writeOnly.Content[variableOf(placeholder)]; value.IsSet() {
			return value.Content
		}
		return placeholder
	})
}

// parameterMaps points at an object's maps of properties, by the attributes of its own resource.
func parameterMaps(o *ddl.Object) map[string]*map[string]string {
	switch o.Kind {
	case ddl.Database:
		return map[string]*map[string]string{"parameters": &o.Database.Parameters}
	case ddl.Iceberg:
		return map[string]*map[string]string{"properties": &o.Iceberg.Properties}
	}
	return map[string]*map[string]string{"parameters": &o.Table.Parameters, "serde_parameters": &o.Table.SerdeParameters}
}

// withOwnParameters returns a copy of an object whose properties can be changed.
func withOwnParameters(o *ddl.Object) *ddl.Object {
	o = new(*o)
	if o.Kind == ddl.Iceberg {
		o.Iceberg = new(*o.Iceberg)
	}
	for _, parameters := range parameterMaps(o) {
		*parameters = maps.Clone(*parameters)
	}
	return o
}

// withWriteOnlyValues fills in the properties that are new or have a new version. It takes the others
// out of both ends, so that they stay as they are: an ephemeral value may be another on every run.
func (c objectChange) withWriteOnlyValues() objectChange {
	if len(c.writeOnly.Content) == 0 {
		return c
	}
	c.declared = withOwnParameters(c.declared)
	var held map[string]*map[string]string
	if c.prior != nil {
		c.prior = &heldObject{Value: withOwnParameters(c.prior.Value), Memory: c.prior.Memory}
		held = parameterMaps(c.prior.Value)
	}
	for attribute, parameters := range parameterMaps(c.declared) {
		for key, value := range *parameters {
			switch {
			case !hasWriteOnly(value):
			case held != nil && (*held[attribute])[key] == value:
				delete(*held[attribute], key)
				delete(*parameters, key)
			default:
				(*parameters)[key] = filledIn(value, c.writeOnly)
			}
		}
	}
	return c
}

// aboutWriteOnly returns the findings about an object's write-only properties, of which the reader of SQL has seen only the placeholders.
func aboutWriteOnly(declared *ddl.Object, ps problem.List) problem.List {
	return slices.DeleteFunc(ps, func(p problem.Problem) bool {
		if len(p.Path) != 2 {
			return true
		}
		attribute, _ := p.Path[0].(string)
		key, _ := p.Path[1].(problem.MapKey)
		parameters := parameterMaps(declared)[attribute]
		return parameters == nil || !hasWriteOnly((*parameters)[string(key)])
	})
}

// keepWriteOnly gives a refreshed object its placeholders back, for the keys that the server still has.
func keepWriteOnly(found, prior *ddl.Object) {
	stored := parameterMaps(found)
	for attribute, parameters := range parameterMaps(prior) {
		for key, value := range *parameters {
			if _, present := (*stored[attribute])[key]; present && hasWriteOnly(value) {
				(*stored[attribute])[key] = value
			}
		}
	}
}

// checkWriteOnlyPlaces refuses a write-only variable anywhere but in a property's value. A refresh could keep it out of nothing else.
func checkWriteOnlyPlaces(declared *ddl.Object, writeOnly plan.Map[string]) (ps problem.List) {
	if len(writeOnly.Content) == 0 {
		return nil
	}
	rest := withOwnParameters(declared)
	for _, parameters := range parameterMaps(rest) {
		for key, value := range *parameters {
			(*parameters)[key] = writeOnlyPattern.ReplaceAllStringFunc(value, func(placeholder string) string {
				if !writeOnly.Content[variableOf(placeholder)].IsNull() {
					return ""
				}
				return placeholder
			})
		}
	}
	if misplaced := writeOnlyPattern.FindString(rest.Statement()); misplaced != "" {
		checks.ArgumentValue.Errorf(&ps, nil, "Misplaced write-only variable",
			"%s has %s in a place that plans and the state must hold. A variable of variables_wo can be used only in the value of a property.",
			declared.ID(), variableOf(misplaced))
	}
	return ps
}

// sendsWriteOnly reports whether the apply would write a write-only value.
func (d *draft) sendsWriteOnly() bool {
	return len(d.arguments.VariablesWO.Content) > 0 && slices.ContainsFunc(d.steps, func(step *objectStep) bool {
		written := ""
		if step.action == plan.Update && step.held != nil {
			written = step.held.statement
		}
		for line := range strings.Lines(step.statement) {
			if step.action != plan.Nothing && hasWriteOnly(line) && !strings.Contains(written, line) {
				return true
			}
		}
		return false
	})
}
