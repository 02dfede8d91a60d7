package iceberg

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
)

// Directory is where new metadata files go.
func (m Metadata) Directory() string {
	return cmp.Or(m.Properties[metadataPathProperty], strings.TrimSuffix(m.Location, "/")+"/metadata")
}

// FileVersion returns the number that begins a metadata file's name, or -1.
func FileVersion(file string) int {
	digits, _, _ := strings.Cut(file[strings.LastIndex(file, "/")+1:], "-")
	if version, err := strconv.Atoi(digits); err == nil {
		return version
	}
	return -1
}

// IsGzipped reports whether a metadata file is packed. It goes by the name, as engines do.
func IsGzipped(file string) bool {
	return strings.HasSuffix(file, ".gz.metadata.json") || strings.HasSuffix(file, ".metadata.json.gz")
}

// IsMetadataFile reports whether a name is that of a metadata file, gzipped or not.
func IsMetadataFile(name string) bool { return strings.Contains(name, ".metadata.json") }

// NextFile returns a new name for the successor of the file previous, or for a table's first file if that is "".
func (m Metadata) NextFile(previous string) string {
	suffix := ".metadata.json"
	if strings.EqualFold(m.Properties[compressionProperty], "gzip") {
		suffix = ".gz" + suffix
	}
	return fmt.Sprintf("%s/%05d-%s%s", strings.TrimSuffix(m.Directory(), "/"), FileVersion(previous)+1, uuid.NewString(), suffix)
}

// Succeeding stamps m and enters the previous file in its log.
func (m Metadata) Succeeding(previous string, now time.Time) (Metadata, error) {
	m = m.clone()
	if previous != "" {
		var log []json.RawMessage
		if err := m.member("metadata-log", &log); err != nil {
			return m, err
		}
		keep, err := strconv.Atoi(m.Properties[previousVersionsProperty])
		if err != nil {
			keep = 100
		}
		log = append(log, encode(object{"timestamp-ms": m.updatedMillis, "metadata-file": previous}))
		m.members["metadata-log"] = encode(log[max(0, len(log)-max(1, keep)):])
	}
	// Engines refuse metadata whose times run backwards, as they would behind a slow clock.
	m.updatedMillis = max(now.UnixMilli(), m.updatedMillis)
	return m, nil
}

// Follows reports whether m's log names a file as one of its forerunners.
func (m Metadata) Follows(file string) bool {
	var log []object
	return m.member("metadata-log", &log) == nil &&
		slices.ContainsFunc(log, func(entry object) bool { return entry.text("metadata-file") == file })
}
