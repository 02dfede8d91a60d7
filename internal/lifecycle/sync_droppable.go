package lifecycle

import (
	"crypto/sha256"
	"slices"
)

// Droppable lets an apply drop only the partitions that its plan showed. Terraform hands nothing from a
// plan to its apply but the refreshed state, so a refresh leaves a fingerprint of each. An apply clears them.
type Droppable struct {
	Fingerprints []byte `json:"fingerprints,omitempty"`
	// Spared counts the others without a directory, which a metastore_partitions lists.
	Spared int `json:"spared,omitempty"`
}

type fingerprint [6]byte

func fingerprintOf(name string) fingerprint {
	sum := sha256.Sum256([]byte(name))
	return fingerprint(sum[:])
}

func droppableOf(names []string, spared int) Droppable {
	d := Droppable{Spared: spared}
	for _, name := range names {
		mark := fingerprintOf(name)
		d.Fingerprints = append(d.Fingerprints, mark[:]...)
	}
	return d
}

// includes returns a test of whether a name was recorded.
func (d Droppable) includes() func(name string) bool {
	recorded := map[fingerprint]bool{}
	for mark := range slices.Chunk(d.Fingerprints, len(fingerprint{})) {
		if len(mark) == len(fingerprint{}) {
			recorded[fingerprint(mark)] = true
		}
	}
	return func(name string) bool { return recorded[fingerprintOf(name)] }
}
