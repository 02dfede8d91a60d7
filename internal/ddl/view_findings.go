package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl/query"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
)

// asOneFinding makes one error of the faults that leave a view without columns, and of all else that is wrong with its query.
func (o *Object) asOneFinding(faults []query.Fault) Findings {
	at, message := o.summarize(slices.Concat(faults, o.refusals))
	if o.brokenByPlan {
		message += ". " + thePlanBreaksIt
	}
	return Findings{at.finding("%s", message)}
}

const thePlanBreaksIt = "The query has not changed, so the view would break because this plan changes an object that the view reads"

// faultPlace returns where a fault is in the files.
func (o *Object) faultPlace(f query.Fault) place {
	if f.Offset == atColumnList {
		return o.placeOf(problem.Path{"columns"})
	}
	return o.queryPlace(f.Offset)
}

// failingAll returns faults as refusals by every engine of the view's dialect.
func (o *Object) failingAll(faults []query.Fault) []query.Fault {
	faults = slices.Clone(faults)
	for i := range faults {
		faults[i].Engines = o.Table.Dialect.Engines()
	}
	return faults
}

// summarize returns the first place, and each cause with its places. A view may have hundreds of columns with the same fault.
func (o *Object) summarize(faults []query.Fault) (place, string) {
	slices.SortFunc(faults, func(a, b query.Fault) int { return cmp.Or(a.Offset-b.Offset, strings.Compare(a.Message, b.Message)) })
	const mostCauses, mostPlaces = 10, 1000
	var causes []string
	places := map[string][]string{}
	for i, f := range slices.Compact(faults) {
		if f.Engines != engines.None && f.Engines != engines.All {
			f.Message = fmt.Sprintf("for %s, %s", f.Engines, f.Message)
		}
		if _, known := places[f.Message]; !known {
			causes, places[f.Message] = append(causes, f.Message), nil
		}
		switch count := len(places[f.Message]); {
		case i == 0, count > mostPlaces, count == 0 && len(causes) > mostCauses:
		case count == mostPlaces:
			places[f.Message] = append(places[f.Message], "and more")
		default:
			at := o.faultPlace(f).position()
			places[f.Message] = append(places[f.Message], fmt.Sprintf("%d:%d", at.Line, at.Column))
		}
	}
	message := causes[0]
	if again := places[message]; again != nil {
		message += " (also at " + strings.Join(again, ", ") + ")"
	}
	for _, cause := range causes[1:min(len(causes), mostCauses)] {
		message += ". At " + strings.Join(places[cause], ", ") + ": " + cause
	}
	if len(causes) > mostCauses {
		message += fmt.Sprintf(". The view has %d more faults", len(causes)-mostCauses)
	}
	return o.faultPlace(faults[0]), message
}

// Refusals makes one finding of all that a listed engine would fail on in a view's query. It asks isStored about each function
// that the query needs and the files do not declare.
func (ds *Declarations) Refusals(o *Object, listed engines.Listed, isStored func(function catalog.Key) bool) Findings {
	exists := func(key catalog.Key) bool { return ds.hasFunction(key.String()) || isStored(key) }
	faults := concerning(listed, slices.Concat(o.refusals, o.missingFunctions(o.calls, listed, exists, ds.outside.Find)))
	if len(faults) == 0 {
		return nil
	}
	at, message := o.summarize(faults)
	if o.brokenByPlan {
		message += ". " + thePlanBreaksIt
	}
	finding := at.locate(checks.ViewQuery.Errorf(new(problem.List), nil, queryFails, "%s", message))
	finding.Object = o.ID()
	return Findings{finding}
}

const queryFails = "The query would fail"

// missingFunctions finds the calls for which some listed engine would find no function. The sources tell which ones the plan drops.
func (o *Object) missingFunctions(calls []query.Call, listed engines.Listed, hasFunction func(catalog.Key) bool, sources Lookup) (faults []query.Fault) {
	exists := func(database, name string) bool { return hasFunction(catalog.FunctionKey(database, name)) }
	for _, call := range calls {
		fault := query.Fault{Offset: call.Offset, Engines: listed.Among(o.Table.Dialect.Engines() &^ call.BuiltInto)}
		switch {
		case fault.Engines == engines.None:
			continue
		case call.Database != "" && !exists(call.Database, call.Name):
			fault.Message = fmt.Sprintf("the function %.100s.%.100s %s", call.Database, call.Name, o.existsNowhere())
			if source, _ := sources(IDOf(catalog.FunctionKey(call.Database, call.Name))); source.Dropped {
				fault.Message = fmt.Sprintf("this plan drops or renames the function %.100s.%.100s, which the view calls", call.Database, call.Name)
			}
		case call.Database != "", exists(o.Table.Database, call.Name), exists("default", call.Name): // A reader may be in either.
			continue
		case call.BuiltInto != engines.None:
			fault.Message = fmt.Sprintf("there is no function %.100s, which is built into %s alone", call.Name, call.BuiltInto)
		default:
			fault.Message = fmt.Sprintf("the function %.100s is not built in, and %s", call.Name, o.existsNowhere())
		}
		faults = append(faults, fault)
	}
	return faults
}

// concerning returns the refusals by listed engines, with only those.
func concerning(listed engines.Listed, faults []query.Fault) []query.Fault {
	faults = slices.Clone(faults)
	for i, f := range faults {
		if faults[i].Engines = listed.Among(f.Engines); f.Engines == engines.All && faults[i].Engines != engines.None {
			faults[i].Engines = engines.All
		}
	}
	return slices.DeleteFunc(faults, func(f query.Fault) bool { return f.Engines == engines.None })
}

// Unchecked warns that a view's query is not understood, so that its stated columns are taken on trust.
func (o *Object) Unchecked() Findings {
	why := o.query.Unread()
	if why == nil {
		return nil
	}
	finding := o.faultPlace(*why).locate(checks.ViewUnchecked.Warnf(new(problem.List), nil, "The query is not checked",
		"%s. So the view's columns are taken as they are stated, and only an engine can tell whether the query runs", why.Message))
	finding.Object = o.ID()
	return Findings{finding}
}

// BareFunctions finds a view's calls of declared functions that do not name their database.
func (ds *Declarations) BareFunctions(o *Object) Findings {
	return o.bareFunctions(o.query.BareCalls(), ds.hasFunction)
}

func (o *Object) bareFunctions(calls []query.Reference, isFunction func(id string) bool) Findings {
	var findings Findings
	for _, call := range calls {
		if isFunction(call.ID) {
			bare := checks.BareFunction.Errorf(new(problem.List), nil, "Function without a database",
				"write %s: an engine looks for a function without a database in its reader's current database, not the view's", call.ID)
			finding := o.queryPlace(call.Offset).locate(bare)
			finding.Object = o.ID()
			findings = append(findings, finding)
		}
	}
	return findings
}
