package catalog

import (
	"path"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// A location is a Hadoop path, which is not quite a URI: "%", "?" and "#" are ordinary characters.
type location struct {
	scheme, authority, path string
}

func isScheme(text string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return text != "" && strings.Contains(letters, text[:1]) && strings.TrimLeft(text, letters+"0123456789+.-") == ""
}

// parseLocation runs many times for each table and partition, and so does without a regular expression.
func parseLocation(text string) location {
	l := location{path: text}
	if scheme, rest, found := strings.Cut(text, ":"); found && isScheme(scheme) {
		l.scheme, l.path = strings.ToLower(scheme), rest
	}
	if rest, found := strings.CutPrefix(l.path, "//"); found {
		l.authority, _, _ = strings.Cut(rest, "/")
		l.path = rest[len(l.authority):]
	}
	if l.path != "" || l.authority != "" {
		l.path = path.Clean(l.path + "/")
	}
	return l
}

// CanonicalLocation spells a location as the server would store it.
func CanonicalLocation(text string) string {
	return parseLocation(text).String()
}

func (l location) String() string {
	switch {
	case l.authority != "":
		return l.scheme + "://" + l.authority + l.path
	case l.scheme != "":
		return l.scheme + ":" + l.path
	}
	return l.path
}

// SameLocation reports whether a server that was given declared could answer with stored.
// It fills in a missing scheme or authority from its default file system.
func SameLocation(declared, stored string) bool {
	if declared == stored {
		return true
	}
	d, s := parseLocation(declared), parseLocation(stored)
	return SameText(d.path, s.path) && (d.scheme == "" || d.scheme == s.scheme) &&
		(d.authority == "" || strings.EqualFold(d.authority, s.authority))
}

// LocationScheme returns the file system scheme of a location, or "".
func LocationScheme(text string) string {
	return parseLocation(text).scheme
}

// IsAmbiguousOnS3 reports whether engines take a location for different keys: some as it is written, and
// Hadoop's client without its doubled slashes and its dots.
func IsAmbiguousOnS3(text string) bool {
	scheme, rest, _ := strings.Cut(text, "://")
	rest = strings.TrimSuffix(rest, "/")
	return slices.Contains([]string{"s3", "s3a", "s3n"}, strings.ToLower(scheme)) && rest != "" && rest != path.Clean(rest)
}

// bucketSchemes are the object stores, which have no default bucket. An Azure cluster has a default container.
var bucketSchemes = []string{"s3", "s3a", "s3n", "gs", "cos", "cosn", "oss", "adl"}

func (l *Limits) checkLocation(ps *problem.List, at problem.Path, text string, most int) {
	if text == "" {
		return
	}
	l.checkLines(ps, at, "A location", text, most)
	if textcheck.HasCredentials(text) {
		checks.LocationForm.Errorf(ps, at, "Invalid location",
			"The location holds credentials, which anyone who can read the metastore would see. Give the credentials to the engines instead.")
	} else if fault := locationFault(text); fault != "" {
		checks.LocationForm.Errorf(ps, at, "Invalid location", "%.200q %s.", text, fault)
	} else if l.SchemeRequired && LocationScheme(text) == "" {
		checks.LocationForm.Errorf(ps, at, "Invalid location",
			"%.200q has no scheme, and this metastore has no default file system to complete it with. Write it as s3://bucket/path.", text)
	}
}

func locationFault(text string) string {
	l := parseLocation(text)
	switch {
	case textcheck.IsPadded(text) || strings.ContainsAny(text, "\r\n\t"):
		return "has a line break, a tab or a space at one end, which the server would keep as part of the path"
	case textcheck.Placeholder(text) != "":
		return "still holds the placeholder " + textcheck.Placeholder(text)
	case l.scheme == "arn":
		return "is an ARN: write s3://bucket/path"
	case l.scheme == "http" || l.scheme == "https":
		return "is a web address: write the file system's own form, such as s3://bucket/path"
	case len(l.scheme) == 1 || strings.Contains(text, `\`):
		return "is a Windows path: write a URI with forward slashes, as the server sees it"
	case slices.Contains(bucketSchemes, l.scheme) && l.authority == "":
		return "names no bucket: write " + l.scheme + "://bucket/path, with exactly two slashes"
	case l.scheme == "file" && l.authority != "", l.scheme == "" && l.authority != "":
		return "takes " + l.authority + " for a host: a local path is written file:///path, with three slashes"
	case !strings.HasPrefix(l.path, "/"):
		return "is not absolute: write a URI such as s3://bucket/path, hdfs:///path or file:///path"
	case strings.Contains(l.path, "*"):
		return "holds a wildcard: a location is one directory"
	}
	return ""
}

// ValidateLocation checks a value of the attribute "location".
func ValidateLocation(text string) (ps problem.List) {
	widestLimits.checkLocation(&ps, problem.Path{"location"}, text, widestLimits.Location)
	return ps
}
