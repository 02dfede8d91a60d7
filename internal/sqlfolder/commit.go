package sqlfolder

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/ddl"
)

// In a change, a file that is empty before does not exist yet, and one that is empty after is removed.

// assume has the reader's files as the changes would leave them. It returns the paths of the new ones.
func (r *reader) assume(changes []ddl.FileChange) (added []string) {
	if len(changes) == 0 {
		return nil
	}
	after := map[string]string{}
	for _, change := range changes {
		if after[change.Path] = change.After; change.Before != "" {
			continue
		}
		at, _ := slices.BinarySearchFunc(r.files, change.Path, func(file ddl.File, path string) int { return comparePaths(file.Path, path) })
		r.files, added = slices.Insert(r.files, at, ddl.File{Path: change.Path}), append(added, change.Path)
	}
	for i, file := range r.files {
		if text, changes := after[file.Path]; changes {
			r.files[i].Text = text
		}
	}
	return added
}

// comparePaths gives the order in which the files of a folder are found.
func comparePaths(a, b string) int {
	const separator = string(filepath.Separator)
	return slices.CompareFunc(strings.Split(a, separator), strings.Split(b, separator), compareNames)
}

// CheckWithin refuses a path in a folder if a link leads it elsewhere. The file need not exist yet.
func CheckWithin(folder, path string) error {
	realFolder, _, err := resolve(folder)
	if err != nil {
		return err
	}
	realPath, _, err := resolve(path)
	if errors.Is(err, os.ErrNotExist) && filepath.Dir(path) != path {
		return CheckWithin(folder, filepath.Dir(path))
	} else if err != nil {
		return err
	}
	if relative, err := filepath.Rel(realFolder, realPath); err != nil || !filepath.IsLocal(relative) {
		return fmt.Errorf("a link leads %s out of %s, and others may use what is there; to change %s, name a folder that holds it", path, folder, realPath)
	}
	return nil
}

// Commit makes all the changes or none. Each file is replaced in one step, and keeps its permissions and any link to it.
// It fails if a file is no longer as a change found it.
func Commit(ctx context.Context, changes []ddl.FileChange) (err error) {
	var undo undoing
	defer func() { err = undo.after(err) }()
	for _, change := range changes {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := undo.change(change); err != nil {
			return err
		}
	}
	return nil
}

func (u *undoing) change(change ddl.FileChange) error {
	path := change.Path
	if change.Before == "" {
		if _, err := os.Lstat(path); !errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("%s is in the way of a new file", path)
		}
		if err := u.makeFolder(filepath.Dir(path)); err != nil {
			return err
		}
		u.add(func() error { return os.RemoveAll(path) })
		return replace(path, change.After, nil)
	}
	realPath, info, err := resolve(path)
	if err != nil {
		return err
	}
	if present, err := os.ReadFile(realPath); err != nil {
		return err
	} else if string(present) != change.Before {
		return fmt.Errorf("%s has changed since it was read", path)
	}
	// A link to a file that is removed would fail every later reading, so such a file is only emptied.
	if link, _ := os.Lstat(path); change.After == "" && link != nil && link.Mode().IsRegular() {
		err = os.Remove(path)
	} else {
		err = replace(realPath, change.After, info)
	}
	if err == nil {
		u.add(func() error { return replace(realPath, change.Before, info) })
	}
	return err
}

// replace writes a hidden file, and then gives it the path. like is nil for a file that is new.
func replace(path, content string, like os.FileInfo) error {
	hidden := filepath.Join(filepath.Dir(path), fmt.Sprintf(".export-%d", os.Getpid()))
	defer os.Remove(hidden)
	if err := create(hidden, content); err != nil {
		return err
	}
	file, err := os.OpenFile(hidden, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if like != nil {
		err = file.Chmod(like.Mode().Perm())
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(hidden, path)
}
