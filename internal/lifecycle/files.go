package lifecycle

import "terraform-provider-metastore/internal/storage"

// Files is a session's view of the files that tables point at.
type Files struct {
	// Store is never nil. It connects to nothing before a location needs it.
	Store *storage.Store
	Check FileCheck
	// Unresolved is set while a setting that says how to reach files is unknown. Store must then be left alone.
	Unresolved bool
}

// A FileCheck is what a table's plan does about files that the table cannot read.
type FileCheck int

// With FileCheckOff, a table's plan reads no file.
const (
	FileCheckOff FileCheck = iota
	FileCheckWarn
	FileCheckError
)

// Files returns the session's view of files.
func (s *Session) Files() Files {
	return s.files
}
