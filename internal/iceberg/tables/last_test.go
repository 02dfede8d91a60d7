package tables

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"iter"
	"path"
	"strings"
	"testing"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/storage"
)

const searchedLocation = "s3://lake/t"

var searchedTable = catalog.TableKey("db", "t")

// A bucket holds the files that commits leave. They all have one time of modification, as after a copy.
type bucket struct {
	t     *testing.T
	files map[string][]byte
	clock int64
	reads int
}

func (b *bucket) List(_ context.Context, directory string) iter.Seq2[storage.Entry, error] {
	return func(yield func(storage.Entry, error) bool) {
		for file, content := range b.files {
			if name, within := strings.CutPrefix(file, directory+"/"); within && !yield(storage.Entry{Name: name, Size: int64(len(content))}, nil) {
				return
			}
		}
	}
}

func (b *bucket) ReadRange(_ context.Context, file string, offset, length int64) ([]byte, error) {
	b.reads++
	content, found := b.files[file]
	if !found {
		return nil, fs.ErrNotExist
	}
	return content[min(offset, int64(len(content))):min(offset+length, int64(len(content)))], nil
}

// A commit is one metadata file, with what its successor takes from it.
type commit struct {
	file, uuid, directory, suffix string
	log                           []map[string]any
	logLength                     int
	millis                        int64
	hasRows                       bool
}

func newTable(uuid string) commit {
	return commit{uuid: uuid, directory: searchedLocation + "/metadata", suffix: ".metadata.json", logLength: 100, hasRows: true}
}

// named writes the successor of a commit.
func (b *bucket) named(c commit, name string) commit {
	if c.file != "" {
		c.log = append(c.log[max(0, len(c.log)+1-c.logLength):len(c.log):len(c.log)], map[string]any{"metadata-file": c.file, "timestamp-ms": c.millis})
	}
	b.clock += time.Minute.Milliseconds()
	c.file, c.millis = c.directory+"/"+name, b.clock
	members := map[string]any{
		"format-version": 1, "table-uuid": c.uuid, "location": searchedLocation, "last-updated-ms": c.millis, "metadata-log": c.log,
		"schema": map[string]any{"type": "struct", "fields": []any{}}, "partition-spec": []any{},
	}
	if c.hasRows {
		members["current-snapshot-id"], members["snapshots"] = 7, []any{map[string]any{"snapshot-id": 7, "manifest-list": c.file + ".avro"}}
		b.files[c.file+".avro"] = []byte("manifests")
	}
	content, err := json.Marshal(members)
	must(b.t, err)
	if iceberg.IsGzipped(name) {
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		_, err = writer.Write(content)
		must(b.t, err)
		must(b.t, writer.Close())
		content = packed.Bytes()
	}
	b.files[c.file] = content
	return c
}

// commits writes successors as an engine names them.
func (b *bucket) commits(c commit, count int) commit {
	for range count {
		c = b.named(c, fmt.Sprintf("%05d-%x%s", iceberg.FileVersion(c.file)+1, b.clock, c.suffix))
	}
	return c
}

// byProvider writes a successor as the provider names it.
func (b *bucket) byProvider(c commit) commit {
	return b.named(c, path.Base(iceberg.Metadata{}.NextFile(c.file, searchedTable)))
}

// withoutCatalog writes the first versions of a table that goes by its directory.
func (b *bucket) withoutCatalog(count int) commit {
	c := newTable("a")
	for i := range count {
		c = b.named(c, fmt.Sprintf("v%d.metadata.json", i+1))
	}
	b.files[c.directory+"/version-hint.text"] = []byte("1")
	return c
}

func unused(c commit) commit {
	c.hasRows = false
	return c
}

func shortLog(c commit) commit {
	c.logLength = 1
	return c
}

func (b *bucket) findLast() (string, error) {
	file, ps, err := Tables{Files: b}.FindLast(b.t.Context(), searchedTable, searchedLocation, map[string]string{"write.metadata.path": "s3://lake/elsewhere"})
	must(b.t, err)
	wantEqual(b.t, "the other findings", len(ps.Except(checks.IcebergUnsureMetadata)), 0)
	return file, ps.Err()
}

func TestTheLastMetadataFileIsFoundByTheLog(t *testing.T) {
	a := newTable("a")
	for name, write := range map[string]func(*bucket) commit{
		"none":     func(*bucket) commit { return commit{} },
		"one line": func(b *bucket) commit { return b.commits(a, 12) },
		"gzip from some commit on": func(b *bucket) commit {
			c := b.commits(a, 2)
			c.suffix = ".gz.metadata.json"
			return b.commits(c, 2)
		},
		"numbers past five digits": func(b *bucket) commit { return b.commits(b.named(a, "99998-0.metadata.json"), 3) },
		"a failed commit": func(b *bucket) commit {
			base := b.commits(a, 3)
			won := b.commits(base, 1)
			b.commits(base, 1)
			return b.commits(won, 1)
		},
		"a failed commit beyond the log": func(b *bucket) commit {
			base := b.commits(shortLog(a), 3)
			b.commits(base, 1)
			return b.commits(base, 5)
		},
		"old files deleted from some commit on": func(b *bucket) commit {
			deleted := b.commits(shortLog(a), 4)
			delete(b.files, deleted.file)
			return b.commits(deleted, 3)
		},
		"a write that was cut short long ago": func(b *bucket) commit {
			base := b.commits(a, 2)
			b.files[b.commits(base, 1).file] = []byte("{")
			return b.commits(base, 2)
		},
		"a path for metadata from some commit on": func(b *bucket) commit {
			c := b.commits(a, 3)
			c.directory = "s3://lake/elsewhere"
			return b.commits(c, 2)
		},
		"no catalog, and a stale hint": func(b *bucket) commit { return b.withoutCatalog(11) },
		"no catalog, and a commit that was not published": func(b *bucket) commit {
			c := b.withoutCatalog(3)
			b.named(c, "12345678-0000-4000-8000-000000000000.metadata.json")
			return c
		},
		"numbers that begin again in a catalog": func(b *bucket) commit { return b.commits(b.withoutCatalog(7), 3) },
		"a create that was killed, and then the table": func(b *bucket) commit {
			b.byProvider(b.byProvider(b.byProvider(unused(newTable("killed")))))
			return b.commits(a, 2)
		},
		"only creates that were killed": func(b *bucket) commit {
			b.byProvider(unused(newTable("killed")))
			return b.byProvider(unused(a))
		},
		"a change that was killed and made again": func(b *bucket) commit {
			base := b.commits(a, 3)
			b.byProvider(base)
			return b.byProvider(base)
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := &bucket{t: t, files: map[string][]byte{}}
			want := write(b)
			file, err := b.findLast()
			must(t, err)
			wantEqual(t, "the file", file, want.file)
		})
	}
}

func TestACreateThatWasCutShortLeavesNoLastMetadataFile(t *testing.T) {
	b := &bucket{t: t, files: map[string][]byte{}}
	b.files[b.byProvider(unused(newTable("a"))).file] = []byte("{")
	file, err := b.findLast()
	must(t, err)
	wantEqual(t, "the file", file, "")
}

func TestADoubtAboutTheLastMetadataFileNamesTheCandidates(t *testing.T) {
	a, other := newTable("a"), newTable("other")
	for name, c := range map[string]struct {
		reason string
		write  func(*bucket) []commit
	}{
		"a fork at the end": {"which of them failed", func(b *bucket) []commit {
			base := b.commits(a, 3)
			return []commit{b.commits(base, 1), b.commits(base, 1)}
		}},
		"a change that was killed beside a job's commit": {"which of them failed", func(b *bucket) []commit {
			base := b.commits(a, 3)
			return []commit{b.byProvider(base), b.commits(base, 1)}
		}},
		"two catalogs": {"two lines", func(b *bucket) []commit {
			base := b.commits(a, 3)
			return []commit{b.commits(base, 2), b.commits(base, 5)}
		}},
		"two catalogs beyond the log": {"two lines", func(b *bucket) []commit {
			base := b.commits(shortLog(a), 3)
			return []commit{b.commits(base, 2), b.commits(base, 9)}
		}},
		"a return to an earlier file": {"two lines", func(b *bucket) []commit {
			base := b.commits(a, 3)
			return []commit{b.commits(base, 5), b.commits(base, 1)}
		}},
		"a job that went on without the catalog": {"two lines", func(b *bucket) []commit {
			base := b.withoutCatalog(3)
			return []commit{b.named(base, "v4.metadata.json"), b.commits(base, 2)}
		}},
		"a later table with fewer commits": {"two different tables", func(b *bucket) []commit {
			return []commit{b.commits(shortLog(a), 9), b.commits(other, 2)}
		}},
		"a later table with more commits": {"two different tables", func(b *bucket) []commit {
			return []commit{b.commits(a, 2), b.commits(shortLog(other), 9)}
		}},
		"a table made anew and empty": {"two different tables", func(b *bucket) []commit {
			return []commit{b.commits(a, 3), b.byProvider(unused(other))}
		}},
		"a last file that is cut short": {"is damaged", func(b *bucket) []commit {
			base := b.commits(a, 2)
			last := b.commits(base, 1)
			b.files[last.file] = []byte("{")
			return []commit{last, base}
		}},
		"a catalog's last file that is cut short, after higher numbers without one": {"is damaged", func(b *bucket) []commit {
			base := b.commits(b.withoutCatalog(7), 2)
			b.files[b.commits(base, 1).file] = []byte("{")
			return []commit{base}
		}},
		"a catalog's only file that is cut short": {"is damaged", func(b *bucket) []commit {
			base := b.withoutCatalog(7)
			b.files[b.commits(base, 1).file] = []byte("{")
			return []commit{base}
		}},
		"a failed commit that deleted its manifests": {"is gone", func(b *bucket) []commit {
			base := b.commits(a, 3)
			delete(b.files, b.commits(base, 1).file+".avro")
			return []commit{base}
		}},
		"too many failed commits": {"More than 200", func(b *bucket) []commit {
			last := b.commits(shortLog(a), 1)
			for range 150 {
				b.commits(last, 1)
				last = b.commits(last, 2)
			}
			return []commit{last}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			b := &bucket{t: t, files: map[string][]byte{}}
			parts := []string{c.reason}
			for _, candidate := range c.write(b) {
				parts = append(parts, candidate.file)
			}
			file, err := b.findLast()
			for _, part := range parts {
				if file != "" || err == nil || !strings.Contains(err.Error(), part) {
					t.Errorf("want a refusal with %q, got %q and %v", part, file, err)
				}
			}
		})
	}
}

func TestThousandsOfMetadataFilesTakeAFewReads(t *testing.T) {
	b := &bucket{t: t, files: map[string][]byte{}}
	base := b.commits(shortLog(newTable("a")), 1000)
	b.commits(base, 1)
	want := b.commits(base, 2000)
	file, err := b.findLast()
	must(t, err)
	wantEqual(t, "the file", file, want.file)
	wantEqual(t, "the reads of the last file, its manifest list, and the two commits that raced", b.reads, 4)
}
