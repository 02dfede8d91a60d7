package sqlfiles

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/problem"
)

// An exportFinding is a sentence that an export has to say of some objects, which take the place of its %s.
type exportFinding string

// What a rebuild from the files would not bring back.
const (
	objectsLeftOut        exportFinding = "The objects that are left out: %s."
	needsOthers           exportFinding = "The objects outside the files that %s reads or refers to. They must exist first."
	secretsLeftOut        exportFinding = "The secrets of %s. Give them in variables_wo."
	partitionsNotExported exportFinding = "The partitions of %s, so those tables would have no rows. Export with -partitions."
	partitionsLeftOut     exportFinding = "The partitions that no statement can add: %s."
	partitionsUnknown     exportFinding = "The rows that Spark finds in %s by listing directories. Add an MSCK REPAIR TABLE for each."
	partitionsBehind      exportFinding = "The shorter column lists of the older partitions of %s. " +
		"Those partitions would get their table's columns, so a value that their files hold for a later column would no longer read as NULL."
	partitionColumns    exportFinding = "The malformed columns of some partitions of %s. Those partitions would get their table's columns."
	partitionParameters exportFinding = "The parameters and the secrets of single partitions of %s."
	partitionIndexes    exportFinding = "The partition indexes of %s."
	sparksCopy          exportFinding = "The letter case of the columns of %s, and the defaults that Spark gives the rows whose files lack a column."
	skewDirectories     exportFinding = "The directories of the skewed values of %s."
	managedTables       exportFinding = "The setting by which %s is managed, or purges its files. " +
		"Every table would be external, so dropping a table would leave its files."
	formerColumns   exportFinding = "The record of the former columns of %s, by which a plan keeps a new column from showing their values."
	statistics      exportFinding = "The statistics of %s. ANALYZE TABLE computes them again."
	owners          exportFinding = "The owners of %s. The provider's user would own them."
	defaultSettings exportFinding = "The location, the owner and the properties of the database %s, which each metastore creates itself."
)

// How the files were written.
const (
	allPartitionsListed exportFinding = "Every partition is listed, with no MSCK REPAIR TABLE, for %s."
	unusedVariables     exportFinding = "No file uses the variable %s, since its value occurs nowhere."
	sharedLocations     exportFinding = "A location of %s holds no variable, so every environment would have the same files there."
)

// exportLosses and exportNotes are in the order in which they are said.
var (
	exportLosses = []exportFinding{
		objectsLeftOut, needsOthers, secretsLeftOut, partitionsNotExported, partitionsLeftOut, partitionsUnknown, partitionsBehind, partitionColumns,
		partitionParameters, partitionIndexes, sparksCopy, skewDirectories, managedTables, formerColumns, statistics, owners, defaultSettings,
	}
	exportNotes = []exportFinding{allPartitionsListed, unusedVariables, sharedLocations}
)

// exportFindings gathers them from any goroutine.
type exportFindings struct {
	mu       sync.Mutex
	subjects map[exportFinding]map[string]bool
	warnOnly []string
}

func (f *exportFindings) add(finding exportFinding, subjects ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.subjects == nil {
		f.subjects = map[exportFinding]map[string]bool{}
	}
	if f.subjects[finding] == nil {
		f.subjects[finding] = map[string]bool{}
	}
	for _, subject := range subjects {
		f.subjects[finding][subject] = true
	}
}

func (f *exportFindings) sentences(findings []exportFinding) (sentences []string) {
	for _, finding := range findings {
		if subjects := f.subjects[finding]; len(subjects) > 0 {
			sentences = append(sentences, fmt.Sprintf(string(finding), catalog.Sample(slices.Sorted(maps.Keys(subjects)))))
		}
	}
	return sentences
}

func (f *exportFindings) waive(check problem.Check, id string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.warnOnly = append(f.warnOnly, check.Name+":"+id)
}

func (f *exportFindings) waivers() []string {
	return slices.Compact(slices.Sorted(slices.Values(f.warnOnly)))
}

func (f *exportFindings) noteObjects(contents *inventory, e Exporter) {
	f.add(objectsLeftOut, slices.Collect(maps.Keys(contents.leftOut))...)
	for id, o := range contents.written {
		isOutside := func(other string) bool { return other != "" && contents.written[other] == nil }
		if slices.ContainsFunc(slices.Collect(maps.Keys(o.Uses)), isOutside) ||
			slices.ContainsFunc(o.Constraints, func(c catalog.Constraint) bool { return isOutside(c.Parent) }) {
			f.add(needsOthers, id)
		}
		if contents.lacksSecrets[id] {
			f.add(secretsLeftOut, id)
		}
		if id == defaultDatabase {
			f.add(defaultSettings, id)
		} else if *contents.found[id].Value.Owner() != "" && (e.NoOwners || o.Kind == ddl.Function) {
			f.add(owners, id)
		}
	}
}

func (f *exportFindings) noteTable(table catalog.StoredTable) {
	for finding, holds := range map[exportFinding]bool{
		partitionsUnknown: table.SparkListsDirectories(),
		skewDirectories:   table.Skew != nil && table.Skew.StoredAsDirectories,
		managedTables:     table.CheckPartitionable().HasError(),
		formerColumns:     table.HasFormerColumns(),
		statistics:        hasStatistics(table.Parameters),
	} {
		if holds {
			f.add(finding, table.ID())
		}
	}
}

func (f *exportFindings) notePartition(table string, p catalog.Partition) {
	if hasStatistics(p.Parameters) {
		f.add(statistics, table)
	}
	for key := range p.Parameters {
		if !catalog.IsVolatileParameter(key) && !isEnginesNote(key, p.Parameters[key]) {
			f.add(partitionParameters, table)
		}
	}
}

// hasStatistics overlooks the sizes of files, which a server finds by itself.
func hasStatistics(parameters map[string]string) bool {
	rows := parameters["numRows"]
	return rows != "" && rows != "0" && rows != "-1" || parameters["spark.sql.statistics.totalSize"] != ""
}

// isEnginesNote reports whether a parameter is one that an engine leaves on all that it makes, and that changes nothing.
func isEnginesNote(key, value string) bool {
	return strings.HasPrefix(key, "trino_") || strings.HasPrefix(key, "presto_") || key == "auto.purge" && value == "false"
}

func (f *exportFindings) noteVariables(objects []*ddl.Object, files []ddl.File, variables map[string]string) {
	for name := range variables {
		if placeholder := ddl.PlaceholderOf(name); !slices.ContainsFunc(files, func(file ddl.File) bool { return strings.Contains(file.Text, placeholder) }) {
			f.add(unusedVariables, name)
		}
	}
	wording := ddl.NewWording(variables)
	isShared := func(location string) bool { return location != "" && !wording.Reaches(location) }
	for _, o := range objects {
		shares := isShared(*o.Location())
		for _, p := range o.Partitions {
			shares = shares || isShared(p.Location)
		}
		if shares {
			f.add(sharedLocations, o.ID())
		}
	}
}
