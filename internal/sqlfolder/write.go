package sqlfolder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/ddl"
)

var subfolders = map[ddl.Kind]string{ddl.Table: "tables", ddl.Iceberg: "tables", ddl.View: "views", ddl.Function: "functions"}

// PathOf returns where an export puts an object: sales/database.sql, sales/tables/trips.sql, and likewise
// in views and functions.
func PathOf(o *ddl.Object) string {
	database, name, _ := strings.Cut(o.ID(), ".")
	if o.Kind == ddl.Database {
		return filepath.Join(fileName(o.ID()), "database.sql")
	}
	return filepath.Join(fileName(database), subfolders[o.Kind], fileName(strings.TrimSuffix(name, "()"))+".sql")
}

// takenNamePattern matches the names that Windows keeps for devices, and those that Read may take for a migration's rollback.
var takenNamePattern = regexp.MustCompile(`^(?:con|prn|aux|nul|(?:com|lpt)\d|\d.*down)$`)

// longestFileName leaves room for an extension within the 255 bytes of common file systems.
const longestFileName = 200

// fileName escapes all but what a valid name has, since a server may hold a name such as "../x".
func fileName(name string) string {
	var b strings.Builder
	for i, c := range []byte(name) {
		if isPlain := 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '_'; isPlain && (i > 0 || !takenNamePattern.MatchString(name)) {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	if b.Len() > longestFileName {
		return fmt.Sprintf("%s-%08x", b.String()[:longestFileName], crc32.ChecksumIEEE([]byte(name)))
	}
	return b.String()
}

// CheckEmpty refuses a folder that holds anything. One that does not exist will do.
func CheckEmpty(folder string) error {
	entries, err := os.ReadDir(folder)
	if len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder, so that no file is overwritten or left over", folder)
	}
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}

// Write puts files, whose paths are relative, into a folder that is new or empty. It overwrites nothing.
// If it fails, or ctx ends first, it leaves nothing behind.
func Write(ctx context.Context, folder string, files []ddl.File) error {
	return WriteAndTry(ctx, folder, files, func() error { return nil })
}

// WriteAndTry is Write with a last step that may read the folder. If that fails, nothing is left behind either.
func WriteAndTry(ctx context.Context, folder string, files []ddl.File, try func() error) (err error) {
	if err := CheckEmpty(folder); err != nil {
		return err
	}
	var undo undoing
	defer func() { err = undo.after(err) }()
	if err := undo.makeFolder(folder); err != nil {
		return err
	}
	// Read passes over what is hidden, so even a program that is killed leaves no half of a lake.
	staging, err := os.MkdirTemp(folder, ".export-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	for _, file := range files {
		if err := cmp.Or(ctx.Err(), create(filepath.Join(staging, file.Path), file.Text)); err != nil {
			return err
		}
	}
	entries, err := os.ReadDir(staging)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if err := os.Rename(filepath.Join(staging, entry.Name()), path); err != nil {
			return err
		}
		undo.add(func() error { return os.RemoveAll(path) })
	}
	return try()
}

// An undoing has the steps that take back what has been written so far.
type undoing []func() error

func (u *undoing) add(step func() error) { *u = append(*u, step) }

// after takes all back if there is an error, and returns that.
func (u *undoing) after(err error) error {
	if err != nil {
		for _, step := range slices.Backward(*u) {
			err = errors.Join(err, step())
		}
	}
	return err
}

// makeFolder also makes the folders above it.
func (u *undoing) makeFolder(folder string) error {
	folder = filepath.Clean(folder)
	if _, err := os.Stat(folder); !errors.Is(err, os.ErrNotExist) || filepath.Dir(folder) == folder {
		return err
	}
	if err := u.makeFolder(filepath.Dir(folder)); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	u.add(func() error { return os.Remove(folder) })
	return nil
}

func create(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}
