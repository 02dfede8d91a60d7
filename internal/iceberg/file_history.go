package iceberg

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"terraform-provider-metastore/internal/catalog"
)

// Directory is where new metadata files go.
func (m Metadata) Directory() string {
	return cmp.Or(m.Properties[metadataPathProperty], strings.TrimSuffix(m.Location, "/")+"/metadata")
}

// MetadataDirectories returns where a table may have metadata files. Its properties may not always have been these.
func MetadataDirectories(location string, properties map[string]string) []string {
	return slices.Compact([]string{Metadata{Location: location, Properties: properties}.Directory(), Metadata{Location: location}.Directory()})
}

// FileVersion returns the number that begins a metadata file's name, or -1.
func FileVersion(file string) int {
	digits, _, _ := strings.Cut(baseName(file), "-")
	if version, err := strconv.Atoi(digits); err == nil {
		return version
	}
	return -1
}

// FileNumber is [FileVersion], but also reads a name such as v7.metadata.json, which a table without a catalog has.
func FileNumber(file string) int {
	var number int
	if _, err := fmt.Sscanf(baseName(file), "v%d.", &number); err == nil {
		return number
	}
	return FileVersion(file)
}

func baseName(file string) string { return file[strings.LastIndex(file, "/")+1:] }

// DirectoryOf returns a file's location up to its last slash, and with that.
func DirectoryOf(file string) string { return strings.TrimSuffix(file, baseName(file)) }

// IsGzipped reports whether a metadata file is packed. It goes by the name, as engines do.
func IsGzipped(file string) bool {
	return strings.HasSuffix(file, ".gz.metadata.json") || strings.HasSuffix(file, ".metadata.json.gz")
}

// IsMetadataFile reports whether a name is that of a metadata file, gzipped or not.
func IsMetadataFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".gz"), ".metadata.json")
}

// NextFile returns a new name for the successor of the file previous, or for a table's first file if that is "".
// It has the form that engines use, and its UUID ends in the table's mark.
func (m Metadata) NextFile(previous string, table catalog.Key) string {
	suffix := ".metadata.json"
	if strings.EqualFold(m.Properties[compressionProperty], "gzip") {
		suffix = ".gz" + suffix
	}
	random, mark := uuid.NewString(), markOf(table)
	return fmt.Sprintf("%s/%05d-%s%s%s", strings.TrimSuffix(m.Directory(), "/"), FileVersion(previous)+1, random[:len(random)-len(mark)], mark, suffix)
}

// markOf stands for a table's name, which metadata does not hold. A run that is killed records nothing in the state,
// so only this tells the next run that a file was written for it.
func markOf(table catalog.Key) string {
	sum := sha256.Sum256([]byte(table.String()))
	return "-" + hex.EncodeToString(sum[:6])
}

// IsWrittenFor reports whether this provider wrote a metadata file for a table that then had this name.
func IsWrittenFor(file string, table catalog.Key) bool {
	return strings.Contains(baseName(file), markOf(table)+".")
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

// Forerunners returns the earlier metadata files that m's log still names.
func (m Metadata) Forerunners() []string {
	return convert(m.log(), func(entry logEntry) string { return entry.File })
}

type logEntry struct {
	File   string `json:"metadata-file"`
	Millis int64  `json:"timestamp-ms"`
}

// log has the oldest file first.
func (m Metadata) log() (entries []logEntry) {
	if m.member("metadata-log", &entries) != nil {
		return nil
	}
	return entries
}

// Written returns the time that the metadata gives itself.
func (m Metadata) Written() time.Time { return time.UnixMilli(m.updatedMillis).UTC() }

// LogStart returns the time of the oldest file that m's log still names, or m's own if it names none.
func (m Metadata) LogStart() time.Time {
	if log := m.log(); len(log) > 0 {
		return time.UnixMilli(log[0].Millis).UTC()
	}
	return m.Written()
}

// ManifestList returns the file through which engines find the table's present rows, or "" if there is none.
func (m Metadata) ManifestList() string {
	var current json.Number
	var snapshots []struct {
		ID           json.Number `json:"snapshot-id"`
		ManifestList string      `json:"manifest-list"`
	}
	if m.member("current-snapshot-id", &current) != nil || m.member("snapshots", &snapshots) != nil {
		return ""
	}
	for _, snapshot := range snapshots {
		if snapshot.ID == current {
			return snapshot.ManifestList
		}
	}
	return ""
}

// Follows reports whether m's log names a file as one of its forerunners.
func (m Metadata) Follows(file string) bool { return slices.Contains(m.Forerunners(), file) }

// IsOlderThan goes by the times that two metadata files give themselves, which a copy keeps.
func (m Metadata) IsOlderThan(other Metadata) bool { return m.updatedMillis < other.updatedMillis }
