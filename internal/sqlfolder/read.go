// Package sqlfolder reads SQL files from disk, and writes objects out as such files.
package sqlfolder

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/ddl"
)

var extensions = []string{".sql", ".hql", ".ddl", ".q"}

// PathError says what is wrong with one of the paths that Read was given.
type PathError struct {
	Index int
	Err   error
}

func (e *PathError) Error() string { return e.Err.Error() }
func (e *PathError) Unwrap() error { return e.Err }

// Read reads the declarations in some files, and in the .sql, .hql, .ddl and .q files of some folders at any depth.
// A key of the options' FileVariables may be the end of the path of a file or a folder. One that names neither is a *KeyError.
// The error joins a *PathError for each path that cannot be read or that holds no statement: the
// objects that it used to declare would otherwise seem to have been removed.
func Read(paths []string, options ddl.Options) (*ddl.Declarations, ddl.Findings, error) {
	return ReadChanged(paths, options, nil)
}

// ReadChanged is Read as it would be after [Commit]. A new file must lie within the last of the paths.
func ReadChanged(paths []string, options ddl.Options, changes []ddl.FileChange) (*ddl.Declarations, ddl.Findings, error) {
	if len(paths) == 0 {
		return nil, nil, errors.New("no path is given; list at least one file or folder")
	}
	r := reader{arrangement: arrangement{listed: map[string]bool{}}, seen: map[string]string{}}
	var errs []error
	found := make([][]string, len(paths))
	for i, path := range paths {
		var err error
		if found[i], err = r.add(path); err != nil {
			errs = append(errs, &PathError{i, err})
		}
	}
	if errs == nil {
		found[len(paths)-1] = append(found[len(paths)-1], r.assume(changes)...)
		options.FileVariables, errs = variablesByFile(options.FileVariables, paths, found)
	}
	if errs != nil {
		return nil, nil, errors.Join(errs...)
	}

	byName := slices.Clone(r.files)
	r.dropRollbacks()
	r.orderNumbered()
	r.orderFlyway()
	declarations, findings := r.read(options)
	declarations.RunsOtherwise = declarations.RunsOtherwise || !slices.EqualFunc(r.files, byName, func(x, y ddl.File) bool { return x.Path == y.Path })
	idle := make(map[string]bool, len(declarations.Idle))
	for _, path := range declarations.Idle {
		idle[path] = true
	}
	r.checkCallbacks(idle)
	findings = append(r.findings, findings...)
	for i, files := range found {
		if !slices.ContainsFunc(files, func(path string) bool { return !idle[path] }) {
			errs = append(errs, &PathError{i, fmt.Errorf("%s holds no statement that creates or changes anything; correct the path, or remove it", paths[i])})
		}
	}
	if errs == nil && len(declarations.Objects) == 0 && !findings.HasBindingError() {
		errs = append(errs, errors.New("the files leave no object; if one of them drops what the others create, leave it out of the paths"))
	}
	return declarations, findings, errors.Join(errs...)
}

type reader struct {
	arrangement
	bytes int64
	// seen has the path under which each file was read, by its real one.
	seen map[string]string
}

// add reads the files at a path, and returns the paths under which they are read.
func (r *reader) add(path string) ([]string, error) {
	realPath, info, err := resolve(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		r.listed[path] = true
		return r.addFile(path, realPath, info)
	}
	found, err := r.addFolder(path, realPath, nil)
	if err == nil && found == nil {
		err = fmt.Errorf("%s holds no %s file; correct the path, or remove it", path, strings.Join(extensions, ", "))
	}
	return found, err
}

func resolve(path string) (string, fs.FileInfo, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) && strings.ContainsAny(path, "*?[") {
		err = fmt.Errorf("%w; a path is not a pattern, so name a folder or use fileset()", err)
	}
	if err != nil {
		return "", nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", nil, err
	}
	realPath, err := filepath.EvalSymlinks(absolute)
	return realPath, info, err
}

// addFolder follows links, except those back to a folder that it is in. It passes over hidden
// entries, such as .terraform and the copies that editors leave.
func (r *reader) addFolder(path, realPath string, within []string) ([]string, error) {
	if slices.Contains(within, realPath) {
		return nil, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return compareNames(a.Name(), b.Name()) })
	var all []string
	for _, entry := range entries {
		name, isLink := entry.Name(), entry.Type()&fs.ModeSymlink != 0
		isScript := slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
		if !isScript && entry.Type().IsRegular() && changelogNamePattern.MatchString(name) {
			r.checkChangelog(filepath.Join(path, name))
		}
		if strings.HasPrefix(name, ".") || !isScript && !isLink && !entry.IsDir() {
			continue
		}
		entryPath, realEntry := filepath.Join(path, name), filepath.Join(realPath, name)
		var info fs.FileInfo
		if isLink { // A broken one is an error, since it may have led to a folder of scripts.
			realEntry, info, err = resolve(entryPath)
		} else {
			info, err = entry.Info()
		}
		var found []string
		switch {
		case err != nil:
		case info.IsDir():
			found, err = r.addFolder(entryPath, realEntry, append(within, realPath))
		case isScript:
			found, err = r.addFile(entryPath, realEntry, info)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func (r *reader) addFile(path, realPath string, info fs.FileInfo) ([]string, error) {
	if first, ok := r.seen[realPath]; ok {
		return []string{first}, nil
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not an ordinary file", path)
	}
	r.bytes += info.Size()
	if r.bytes > ddl.MaxTotalBytes {
		return nil, fmt.Errorf("with %s the files are larger than the limit of %d MiB; leave out those that only hold data", path, ddl.MaxTotalBytes>>20)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r.seen[realPath] = path
	r.files = append(r.files, ddl.File{Path: path, Text: string(content)})
	return []string{path}, nil
}

// compareNames orders by bytes, but runs of digits by their value, so that V2 comes before V10.
func compareNames(a, b string) int {
	for a != "" && b != "" {
		numberA, numberB := leadingDigits(a), leadingDigits(b)
		if numberA == "" || numberB == "" {
			if rank(a) != rank(b) {
				return cmp.Compare(rank(a), rank(b))
			}
			a, b = a[1:], b[1:]
			continue
		}
		a, b = a[len(numberA):], b[len(numberB):]
		numberA, numberB = strings.TrimLeft(numberA, "0"), strings.TrimLeft(numberB, "0")
		if order := cmp.Or(len(numberA)-len(numberB), strings.Compare(numberA, numberB)); order != 0 {
			return order
		}
	}
	return len(a) - len(b)
}

// rank is that of the first byte. The "__" that ends a migration's version comes first, so that
// V1__create is read before V1.1__alter and V1_1__alter.
func rank(rest string) int {
	if strings.HasPrefix(rest, "__") {
		return -1
	}
	return int(rest[0])
}

func leadingDigits(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]
}
