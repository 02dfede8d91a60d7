package iceberg

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/testenv"
)

// A trial is one commit, made here, with the words that ask Iceberg's library for the same.
type trial struct {
	name     string
	words    []string
	metadata []byte
	refusal  error
}

func randomTrials(t *testing.T, seed uint64, steps int) []trial {
	t.Helper()
	table, words := newRandomTable(seed)
	m, ps := table.declared().NewMetadata()
	must(t, ps.Err())
	m.Properties[nameMappingProperty] = string(encode(remap(nil, dataType{}, m.schema.root)))
	trials := []trial{{name: fmt.Sprintf("seed %d", seed), words: words, metadata: encode(m)}}
	for step := range steps {
		next, words := table.step()
		if words == nil {
			continue
		}
		change := Change{Before: table.declared(), After: next.declared(), AllowUnsafeColumnChanges: slices.Contains(words, "drop")}
		evolved, _, ps := change.Apply(m)
		trials = append(trials, trial{fmt.Sprintf("seed %d, step %d", seed, step), words, encode(evolved), ps.Err()})
		if ps.HasError() {
			continue
		}
		table, m = next, parse(t, string(encode(evolved)))
		_, changed, again := change.Apply(m)
		if differences := m.Describe().Differences(change.After); differences != nil || changed || again.HasError() {
			t.Fatalf("seed %d, %q: differences %v; applied again, changed is %t and the problems are %v", seed, words, differences, changed, again)
		}
	}
	return trials
}

func TestRandomEvolutionsEndAsDeclared(t *testing.T) {
	for seed := range uint64(10) {
		randomTrials(t, seed, 40)
	}
}

// Both must accept or refuse each step. The library also reads what was written here, so that its own spelling is compared.
func TestAccRandomEvolutionsMatchIcebergsLibrary(t *testing.T) {
	t.Parallel()
	var trials []trial
	var script strings.Builder
	for seed := range uint64(40) {
		trials = append(trials, randomTrials(t, seed, 40)...)
	}
	for _, tr := range trials {
		fmt.Fprintf(&script, "%s\nread\t%s\n", strings.Join(tr.words, "\t"), tr.metadata)
	}
	answers := askReference(t, script.String())

	refused := 0
	for i, tr := range trials {
		want, got := answers[2*i], answers[2*i+1]
		switch theyRefuse := strings.HasPrefix(want, "refused"); {
		case theyRefuse != (tr.refusal != nil) || strings.HasPrefix(got, "refused"):
			t.Fatalf("%s, %q:\nhere: %v\nthe library: %.300s\nreading ours: %.300s", tr.name, tr.words, tr.refusal, want, got)
		case theyRefuse:
			refused++
		default:
			if diff := cmp.Diff(comparedPart(t, want), comparedPart(t, got)); diff != "" {
				t.Fatalf("%s, %q (-the library +here):\n%s", tr.name, tr.words, diff)
			}
		}
	}
	t.Logf("%d steps, of which both refused %d", len(trials), refused)
	if refused == 0 || refused > len(trials)/2 {
		t.Error("the steps do not try both outcomes")
	}
}

func askReference(t *testing.T, script string) []string {
	t.Helper()
	source, err := os.ReadFile(filepath.Join("testdata", "Reference.java"))
	must(t, err)
	classPath := append(testenv.Jars(t, "iceberg"), filepath.Join(testenv.SparkHome(), "jars", "*"))
	classes, err := testenv.CompileJava(t.Context(), "Reference", source, classPath...)
	must(t, err)
	java := exec.CommandContext(t.Context(), testenv.Tool("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8",
		"-classpath", strings.Join(append(classPath, classes), string(os.PathListSeparator)), "Reference")
	var log bytes.Buffer
	java.Stdin, java.Stderr = strings.NewReader(script), &log
	output, err := java.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	return strings.Split(string(output), "\n")
}

// comparedPart leaves out what two tables never share, and orders the names that the library keeps in sets.
func comparedPart(t *testing.T, metadata string) map[string]any {
	t.Helper()
	var members map[string]any
	must(t, json.Unmarshal([]byte(metadata), &members))
	delete(members, "table-uuid")
	delete(members, "last-updated-ms")
	properties, _ := members["properties"].(map[string]any)
	var mapping []mappedField
	must(t, json.Unmarshal([]byte(object(properties).text(nameMappingProperty)), &mapping))
	sortNames(mapping)
	properties[nameMappingProperty] = mapping
	return members
}

type mappedField struct {
	ID     int `json:"field-id"`
	Names  []string
	Fields []mappedField
}

func sortNames(mapping []mappedField) {
	for _, f := range mapping {
		slices.Sort(f.Names)
		sortNames(f.Fields)
	}
}
