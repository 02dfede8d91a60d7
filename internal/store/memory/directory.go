package memory

import (
	"os"
	"path/filepath"
	"strings"

	"terraform-provider-metastore/internal/catalog"
)

// qualified spells a location as a server does whose default file system is the local one.
func qualified(location string) string {
	if strings.HasPrefix(location, "/") {
		location = "file:" + location
	}
	return catalog.CanonicalLocation(location)
}

// alteredLocation is how a put stores a location.
func (s *server) alteredLocation(location string) string {
	if s.abilities.KeepsBarePaths {
		return location
	}
	return qualified(location)
}

// localPath returns a location's path, if it is beneath the directory that the server may write in.
func (s *server) localPath(location string) (string, bool) {
	path, isLocal := strings.CutPrefix(location, "file:")
	return filepath.FromSlash(path), isLocal && s.disk != "" && strings.HasPrefix(path, s.disk+"/")
}

func (s *server) makeDirectory(location string) error {
	path, ok := s.localPath(location)
	if !ok {
		return nil
	}
	if err := os.MkdirAll(path, 0o755); err != nil {
		return refused("%s is not a directory or unable to create one: %w", location, err)
	}
	return nil
}

func (s *server) hasDirectory(location string) bool {
	path, ok := s.localPath(location)
	if !ok {
		return false
	}
	_, err := os.Stat(path)
	return err == nil
}

func (s *server) moveDirectory(from, to string) error {
	source, _ := s.localPath(from)
	target, ok := s.localPath(to)
	if !ok || !s.hasDirectory(from) {
		return nil
	}
	if err := os.Rename(source, target); err != nil {
		return refused("unable to move %s: %w", from, err)
	}
	return nil
}
