package storage_test

import (
	"errors"
	"maps"
	"os"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/storage"
)

func TestLocal(t *testing.T) {
	testContract(t, storage.New(storage.Config{}), "file://"+t.TempDir()+"/lake")
}

func TestLocalFollowsLinks(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(os.WriteFile(dir+"/file", []byte("ab"), 0o600), os.Symlink("file", dir+"/to-file"),
		os.Symlink(".", dir+"/to-directory"), os.Symlink("none", dir+"/to-nothing"))
	if err != nil {
		t.Fatal(err)
	}
	store := storage.New(storage.Config{})
	got, err := sizes(t.Context(), store, "FILE:"+dir)
	if want := map[string]int64{"file": 2, "to-file": 2, "to-directory": -1}; err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestLocationsThatCannotBeRead(t *testing.T) {
	for _, c := range []struct {
		location string
		kind     error
		says     string
	}{
		{"gs://bucket/path", storage.ErrUnsupported, "gs://bucket/path: not checked"},
		{"abfss://files@account/path", storage.ErrUnsupported, "not checked"},
		{"/warehouse", storage.ErrUnsupported, "not checked"},
		{"file://tmp/lake", nil, "three slashes"},
		{"file:lake", nil, "not absolute"},
		{"", nil, "not absolute"},
		{"s3n://key:hidden@bucket/path", storage.ErrUnsupported, "holds credentials"},
		{"s3n://key:hidden/hidden@bucket/path", storage.ErrUnsupported, "holds credentials"},
	} {
		_, err := sizes(t.Context(), storage.New(storage.Config{}), c.location)
		if wantError(t, err, c.kind, c.says); strings.Contains(err.Error(), "hidden") {
			t.Errorf("the error shows a secret: %v", err)
		}
	}
}
