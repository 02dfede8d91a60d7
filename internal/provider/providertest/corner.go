package providertest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A corner is what a lab has on any store: a database name and a directory that no other test uses.
type corner struct {
	T   *testing.T
	DB  string
	Dir string
}

var labCount atomic.Int64

func newCorner(t *testing.T, parentDir string) corner {
	db := fmt.Sprintf("lake_%d", labCount.Add(1))
	return corner{T: t, DB: db, Dir: filepath.Join(parentDir, db)}
}

// Expand puts the lab's database name and directory in place of $DB and $DIR.
func (l *corner) Expand(text string) string {
	return strings.NewReplacer("$DB", l.DB, "$DIR", l.Dir).Replace(text)
}

// MakeDirectories makes empty ones, given relative to the lab's.
func (l *corner) MakeDirectories(dirs ...string) {
	l.T.Helper()
	for _, dir := range dirs {
		l.Must(os.MkdirAll(filepath.Join(l.Dir, dir), 0o755))
	}
}

// Plant writes a data file into each directory, given relative to the lab's.
func (l *corner) Plant(dirs ...string) {
	l.T.Helper()
	l.MakeDirectories(dirs...)
	for _, dir := range dirs {
		l.Must(os.WriteFile(filepath.Join(l.Dir, dir, "data"), []byte(dir), 0o644))
	}
}

// WantPlanted checks that the files of Plant are as it left them.
func (l *corner) WantPlanted(dirs ...string) {
	l.T.Helper()
	for _, dir := range dirs {
		if content, err := os.ReadFile(filepath.Join(l.Dir, dir, "data")); err != nil || string(content) != dir {
			l.T.Errorf("the file in %q was deleted, moved or changed: %q, %v", dir, content, err)
		}
	}
}

// Must ends the test on an error.
func (l *corner) Must(err error) {
	l.T.Helper()
	if err != nil {
		l.T.Fatal(err)
	}
}

// Want fails the test, with a diff, unless the two are equal.
func (l *corner) Want(what string, got, want any) {
	l.T.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		l.T.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (l *corner) workspace(config string) *Workspace {
	l.T.Helper()
	w := NewWorkspace(l.T, Factories)
	w.Write("main.tf", config)
	w.Succeeds("init")
	return w
}
