// Package sitefile reads Hadoop configuration files, such as hive-site.xml, as Hadoop reads them.
package sitefile

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxBytes bounds the input, summed over files, includes and entities, and also its expansion.
	maxBytes = 8 << 20
	maxFiles = 256
)

var errTooLarge = fmt.Errorf("the configuration is larger than the limit of %d MiB", maxBytes>>20)

// Site is the merged content of some configuration files.
type Site struct {
	raw       map[string]string
	final     map[string]bool
	lookupEnv func(string) (string, bool)
}

// Load reads files in order: a later value replaces an earlier one, unless that is marked final.
// A file named *.properties is read as Java properties, and any other as Hadoop XML.
// ${env.NAME} is resolved from this process's environment.
func Load(paths ...string) (*Site, error) {
	l := newLoader(os.LookupEnv)
	for _, path := range paths {
		if strings.ContainsAny(path, "<\n") { // It is not quoted, since a file's content may hold a password.
			return nil, errors.New("a file's content is listed where its path belongs; leave out file()")
		}
		if err := l.loadFile(path); err != nil {
			return nil, err
		}
	}
	return l.site, nil
}

// ParseXML reads Hadoop XML that is already text. The result depends on that text alone:
// includes are refused, and every environment variable counts as unset.
func ParseXML(text string) (*Site, error) {
	return parseText(text, func(l *loader, text string) error {
		return l.loadXML(document{content: []byte(text), decoded: true})
	})
}

// ParseProperties reads Java properties that are already text, such as Oozie's job.properties.
// Every environment variable counts as unset.
func ParseProperties(text string) (*Site, error) {
	return parseText(text, (*loader).loadProperties)
}

func parseText(text string, load func(*loader, string) error) (*Site, error) {
	l := newLoader(func(string) (string, bool) { return "", false })
	if err := l.spend(len(text)); err != nil {
		return nil, err
	}
	if err := load(l, strings.TrimPrefix(text, "\ufeff")); err != nil {
		return nil, err
	}
	return l.site, nil
}

// Get returns a property with its variables resolved and its ends trimmed, or "" if it is unset.
func (s *Site) Get(key string) (string, error) {
	value, err := s.resolve(key)
	return trim(value), err
}

// Properties returns every property as Get would.
func (s *Site) Properties() (map[string]string, error) {
	properties := make(map[string]string, len(s.raw))
	size := 0
	for _, key := range slices.Sorted(maps.Keys(s.raw)) {
		value, err := s.resolve(key)
		if err != nil {
			return nil, err
		}
		size += len(value)
		if size > maxBytes {
			return nil, fmt.Errorf("with its variables resolved, %w", errTooLarge)
		}
		properties[key] = trim(value)
	}
	return properties, nil
}

func (s *Site) set(key, value string) {
	if !s.final[key] {
		s.raw[key] = value
	}
}

// trim is Java's String.trim, which leaves a no-break space in place.
func trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return r <= ' ' })
}

// A loader fills one Site and keeps its input within the limits.
type loader struct {
	site    *Site
	bytes   int
	files   int
	reading []string // the chain of includes that is open, outermost first
}

func newLoader(lookupEnv func(string) (string, bool)) *loader {
	return &loader{site: &Site{raw: map[string]string{}, final: map[string]bool{}, lookupEnv: lookupEnv}}
}

func (l *loader) spend(bytes int) error {
	l.bytes += bytes
	if l.bytes > maxBytes {
		return errTooLarge
	}
	return nil
}

func (l *loader) loadFile(path string) error {
	path = filepath.Clean(path)
	if slices.Contains(l.reading, path) {
		return fmt.Errorf("%s includes itself", path)
	}
	l.reading = append(l.reading, path)
	defer func() { l.reading = l.reading[:len(l.reading)-1] }()

	doc, err := l.read(path)
	switch {
	case err != nil:
	case strings.EqualFold(filepath.Ext(path), ".properties"):
		err = l.loadProperties(string(doc.content))
	default:
		err = l.loadXML(doc)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// A document is the content of one file, or text that came from no file.
type document struct {
	path    string
	content []byte
	decoded bool // content is UTF-8, whatever encoding it declares
}

func (l *loader) read(path string) (document, error) {
	l.files++
	if l.files > maxFiles {
		return document{}, fmt.Errorf("more than %d files are listed or included", maxFiles)
	}
	info, err := os.Stat(path)
	if err != nil {
		return document{}, errors.Unwrap(err) // the caller names the path
	}
	if !info.Mode().IsRegular() {
		return document{}, errors.New("not a regular file; name the file itself, such as hive-site.xml")
	}
	file, err := os.Open(path)
	if err != nil {
		return document{}, errors.Unwrap(err)
	}
	defer file.Close()

	saved, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return document{}, err
	}
	if err := l.spend(len(saved)); err != nil {
		return document{}, err
	}
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	return document{path: path, content: content, decoded: !slices.Equal(content, saved)}, err
}
