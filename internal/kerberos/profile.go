package kerberos

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxProfileBytes = 1 << 20
	maxProfileFiles = 200
	maxProfileDepth = 20
)

// A profile is the content of krb5.conf files, in the order read. gokrb5's own reader skips
// includes, refuses values that MIT Kerberos accepts, and panics on nested blocks.
type profile struct {
	relations []relation
	files     int
}

// A relation is one name = value line. Its path holds the section, the enclosing blocks and the name.
type relation struct {
	path  []string
	value string
}

var (
	// includedName matches the files that includedir reads, which leaves out editors' backups.
	includedName    = regexp.MustCompile(`^([A-Za-z0-9_-]+|[^.].*\.conf)$`)
	includeLine     = regexp.MustCompile(`^(include|includedir|module)\s+([^=\s].*)$`)
	trailingComment = regexp.MustCompile(`\s[#;].*`)
)

// first returns the value that counts for a single-valued setting, or "".
func (p *profile) first(path ...string) string {
	for _, r := range p.relations {
		if slices.Equal(r.path, path) {
			return r.value
		}
	}
	return ""
}

func (p *profile) readFile(path string) error {
	p.files++
	if p.files > maxProfileFiles {
		return fmt.Errorf("more than %d files are included; does %s include itself?", maxProfileFiles, path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	content, err := io.ReadAll(io.LimitReader(text, maxProfileBytes+1))
	if err != nil {
		return err
	}
	if len(content) > maxProfileBytes {
		return fmt.Errorf("%s is larger than %d bytes", path, maxProfileBytes)
	}

	var scope []string
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)), "\n")
	for i, line := range lines {
		line = strings.TrimSpace(trailingComment.ReplaceAllString(" "+line, ""))
		if directive := includeLine.FindStringSubmatch(line); directive != nil {
			if err := p.include(directive[1], directive[2]); err != nil {
				return err // It names the included file.
			}
		} else if scope, err = p.readLine(scope, line); err != nil {
			return fmt.Errorf("%s, line %d: %w", path, i+1, err)
		}
	}
	return nil
}

// readLine takes the section and blocks that are open before a line, and returns those open after it.
func (p *profile) readLine(scope []string, line string) ([]string, error) {
	name, value, isRelation := strings.Cut(line, "=")
	name, value = strings.TrimRight(name, " \t*"), strings.TrimSpace(value)
	switch {
	case strings.HasPrefix(line, "["):
		section, _, _ := strings.Cut(line[1:], "]")
		return []string{strings.ToLower(strings.TrimSpace(section))}, nil
	case line == "" || line == "{" || len(scope) == 0:
		return scope, nil
	case strings.HasPrefix(line, "}") && len(scope) > 1:
		return scope[:len(scope)-1], nil
	case len(scope) > maxProfileDepth:
		return nil, fmt.Errorf("blocks are nested more than %d deep", maxProfileDepth)
	case !isRelation:
		return nil, fmt.Errorf("%.80q is not of the form name = value", line)
	case value == "{" || value == "" && len(scope) == 1 && scope[0] == "realms": // The brace may stand on the next line.
		return append(scope, name), nil
	}
	p.relations = append(p.relations, relation{
		path:  append(slices.Clone(scope), strings.ToLower(name)),
		value: strings.Trim(value, `"`),
	})
	return scope, nil
}

func (p *profile) include(directive, path string) error {
	switch directive {
	case "module":
		return fmt.Errorf("settings from the module %s cannot be read; name a plain file in kerberos.config_file", path)
	case "include":
		return p.readFile(path)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.IsDir() || !includedName.MatchString(entry.Name()) {
			continue
		}
		if err := p.readFile(filepath.Join(path, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
