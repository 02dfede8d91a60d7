package partitionsync

import (
	"crypto/sha256"
	"slices"

	"terraform-provider-metastore/internal/lifecycle"
)

type fingerprint [6]byte

func fingerprintOf(name string) fingerprint {
	sum := sha256.Sum256([]byte(name))
	return fingerprint(sum[:])
}

func droppableOf(names []string, spared int) lifecycle.Droppable {
	d := lifecycle.Droppable{Spared: spared}
	for _, name := range names {
		mark := fingerprintOf(name)
		d.Fingerprints = append(d.Fingerprints, mark[:]...)
	}
	return d
}

// recordedIn returns a test of whether a name was recorded.
func recordedIn(d lifecycle.Droppable) func(name string) bool {
	recorded := map[fingerprint]bool{}
	for mark := range slices.Chunk(d.Fingerprints, len(fingerprint{})) {
		if len(mark) == len(fingerprint{}) {
			recorded[fingerprint(mark)] = true
		}
	}
	return func(name string) bool { return recorded[fingerprintOf(name)] }
}
