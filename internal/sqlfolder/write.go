package sqlfolder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"terraform-provider-metastore/internal/ddl"
)

var subfolders = map[ddl.Kind]string{ddl.Table: "tables", ddl.Iceberg: "tables", ddl.View: "views", ddl.Function: "functions"}

// PathOf returns where Write puts an object: sales/database.sql, sales/tables/trips.sql, and likewise
// in views and functions.
func PathOf(o *ddl.Object) string {
	database, name, _ := strings.Cut(o.ID(), ".")
	if o.Kind == ddl.Database {
		return filepath.Join(fileName(o.ID()), "database.sql")
	}
	return filepath.Join(fileName(database), subfolders[o.Kind], fileName(strings.TrimSuffix(name, "()"))+".sql")
}

// fileName escapes all but what a valid name has, since a server may hold a name such as "../x".
func fileName(name string) string {
	var b strings.Builder
	for _, c := range []byte(name) {
		if 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '_' {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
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

// Write puts each object in a file of its own, in a folder that is new or empty. It overwrites nothing.
func Write(folder string, objects []*ddl.Object) error {
	if err := CheckEmpty(folder); err != nil {
		return err
	}
	for _, o := range objects {
		if err := create(filepath.Join(folder, PathOf(o)), o.Script()); err != nil {
			return err
		}
	}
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
