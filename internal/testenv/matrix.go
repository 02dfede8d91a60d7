package testenv

import "os"

// All reports whether METASTORE_TEST_ALL asks for every repetition of a test, as `make test-all` does.
// It is the one switch between that and `make test`: the makefile reads it too, to run the tests named TestAccSlow as well.
func All() bool {
	return os.Getenv("METASTORE_TEST_ALL") != ""
}

// FewOrAll chooses the releases, cases or number of rounds that a test repeats itself for:
// few under `make test`, and all under `make test-all`.
func FewOrAll[T any](few, all T) T {
	if All() {
		return all
	}
	return few
}
