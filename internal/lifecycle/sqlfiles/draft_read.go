package sqlfiles

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/sqlfolder"
)

// standIn fills a variable that is not known until apply. Whatever it shows up in is not known either.
const standIn = "not_known_until_apply"

func hasStandIn(text string) bool { return strings.Contains(text, standIn) }

// hasUnknownValues reports whether the files are read with the stand-in, which may then be in the name of any table.
func (d *draft) hasUnknownValues() bool {
	return d.arguments.Database.IsUnknown() || len(plan.Unknowns(d.arguments.Variables.Content)) > 0 ||
		len(plan.Unknowns(d.arguments.FileVariables.Content)) > 0
}

// withoutStandIns drops the findings that quote a value which is not known yet.
func withoutStandIns(findings ddl.Findings) ddl.Findings {
	return slices.DeleteFunc(slices.Clone(findings), func(f ddl.Finding) bool { return hasStandIn(f.Facts) })
}

// read returns false if the files cannot be read at all.
func (d *draft) read() bool {
	options, ps := d.readerOptions()
	if d.report.add(ps) {
		return false
	}
	sql, findings, err := d.readFolder(plan.Texts(d.arguments.Paths), options)
	d.sql = sql
	d.report.inFiles(withoutStandIns(findings))
	return !d.report.add(d.pathProblems(err)) && !sql.Stopped()
}

// readerOptions returns what the arguments say of how the files are read.
func (d *draft) readerOptions() (_ ddl.Options, ps problem.List) {
	orStandIn := func(value plan.Text) string {
		if value.IsUnknown() {
			return standIn
		}
		return value.Content
	}
	options := ddl.Options{
		Database:        orStandIn(d.arguments.Database),
		SkipUnsupported: d.arguments.SkipUnsupported.Content, DeferTableChecks: true, Engines: d.Engines(),
	}
	for _, name := range plan.Texts(d.arguments.TrinoCatalogs) {
		options.TrinoCatalogs = append(options.TrinoCatalogs, strings.ToLower(strings.Trim(name, ` "`)))
	}
	var known bool
	if options.Dialect, known = ddl.DialectNamed(d.arguments.Dialect.Content); !known && d.arguments.Dialect.IsSet() {
		checks.ArgumentValue.Errorf(&ps, problem.Path{"dialect"}, "Unknown dialect",
			"%.40q is not a dialect. Write %s.", d.arguments.Dialect.Content, ddl.DialectChoices)
	}
	valuesOf := func(variables plan.Map[string]) map[string]string {
		values := map[string]string{}
		for name, value := range variables.Content {
			values[name] = orStandIn(value)
		}
		return values
	}
	options.Variables, options.FileVariables = valuesOf(d.arguments.Variables), map[string]map[string]string{}
	for path, variables := range d.arguments.FileVariables.Content {
		options.FileVariables[path] = valuesOf(variables)
	}
	return options, ps
}

func (d *draft) pathProblems(err error) (ps problem.List) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			ps.Add(d.pathProblems(each))
		}
	} else if unused, ok := errors.AsType[*sqlfolder.KeyError](err); ok {
		checks.ArgumentValue.Errorf(&ps, problem.Path{"file_variables", problem.MapKey(unused.Key)}, "No such file", "%v.", err)
	} else if err != nil {
		at := problem.Path{"paths"}
		if wrong, ok := errors.AsType[*sqlfolder.PathError](err); ok {
			at = at.To(wrong.Index)
		}
		unreadable := checks.SQLFiles.Errorf(&ps, at, "Cannot read the SQL files", "%v.", err)
		if isMissing := errors.Is(err, fs.ErrNotExist); isMissing && len(d.held) > 0 {
			unreadable.Advise(remedy.BringFilesBack).Offer(remedy.DestroyWithoutFiles)
		} else if isMissing {
			unreadable.Advise(remedy.ProvideFiles)
		}
	}
	return ps
}
