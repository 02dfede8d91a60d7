package sitefile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Client holds what the files say about reaching a metastore. A setting that they leave out is
// the zero value, which is nil where zero could also have been written.
type Client struct {
	URIs             []string
	ServiceDiscovery string // "zookeeper" if URIs lists an ensemble and not metastores
	Catalog          string
	SocketTimeout    *time.Duration

	Framed        bool
	Compact       bool
	SetUGI        *bool
	TransportMode string // binary or http
	HTTPPath      string
	HTTPHeaders   []string // each name=value

	SASL             bool
	ServicePrincipal string
	RPCProtection    []string // of authentication, integrity and privacy
	AuthMode         string   // NOSASL, PLAIN, KERBEROS or JWT
	PlainUsername    string

	TLS bool
}

// Client reads the keys that the provider uses. As in Hive, metastore.* wins over hive.metastore.*.
// The error names every key whose value cannot be used.
func (s *Site) Client() (Client, error) {
	r := &settingReader{site: s}
	client := Client{
		URIs:             splitList(r.text("metastore.thrift.uris", "hive.metastore.uris")),
		ServiceDiscovery: strings.ToLower(r.text(spellings("service.discovery.mode")...)),
		Catalog:          r.text("metastore.catalog.default"),
		SocketTimeout:    typed(r, parseTime, spellings("client.socket.timeout")...),

		Framed:        r.enabled("thrift.framed.transport.enabled"),
		Compact:       r.enabled("thrift.compact.protocol.enabled"),
		SetUGI:        typed(r, parseBool, spellings("execute.setugi")...),
		TransportMode: r.choice([]string{"binary", "http"}, spellings("client.thrift.transport.mode")...),
		HTTPPath:      r.text(spellings("client.thrift.http.path")...),
		HTTPHeaders:   splitList(r.text(spellings("client.http.additional.headers")...)),

		SASL:             r.enabled("sasl.enabled"),
		ServicePrincipal: r.text(spellings("kerberos.principal")...),
		RPCProtection:    orZero(typed(r, parseProtections, "hadoop.rpc.protection")),
		AuthMode:         r.choice([]string{"NOSASL", "PLAIN", "KERBEROS", "JWT"}, spellings("client.auth.mode")...),
		PlainUsername:    r.text(spellings("client.plain.username")...),

		TLS: r.enabled("use.SSL"),
	}
	return client, errors.Join(r.problems...)
}

func spellings(key string) []string {
	return []string{"metastore." + key, "hive.metastore." + key}
}

// A settingReader collects problems, so that one run reports them all.
type settingReader struct {
	site     *Site
	problems []error
}

// typed parses the first of keys that has a value. It returns nil if none has.
func typed[T any](r *settingReader, parse func(string) (T, error), keys ...string) *T {
	for _, key := range keys {
		text, err := r.site.Get(key)
		if err != nil {
			r.problems = append(r.problems, err)
			return nil
		}
		if text == "" {
			continue
		}
		if variable := variablePattern.FindString(text); variable != "" {
			r.problems = append(r.problems, fmt.Errorf("%s: %s is not set; list the file that defines it too", key, variable))
			return nil
		}
		value, err := parse(text)
		if err != nil {
			r.problems = append(r.problems, fmt.Errorf("%s: %q %w", key, text, err))
			return nil
		}
		return &value
	}
	return nil
}

func (r *settingReader) text(keys ...string) string {
	return orZero(typed(r, func(text string) (string, error) { return text, nil }, keys...))
}

func (r *settingReader) enabled(key string) bool {
	return orZero(typed(r, parseBool, spellings(key)...))
}

func (r *settingReader) choice(choices []string, keys ...string) string {
	return orZero(typed(r, func(text string) (string, error) {
		i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, text) })
		if i < 0 {
			return "", errors.New("is not one of " + strings.Join(choices, ", "))
		}
		return choices[i], nil
	}, keys...))
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// splitList splits at commas and line ends, as Hadoop's getTrimmedStrings does.
func splitList(text string) []string {
	var items []string
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		item = trim(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// parseBool is stricter than Hadoop, which would read sasl.enabled=yes as false.
func parseBool(text string) (bool, error) {
	if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
		return false, errors.New("is neither true nor false")
	}
	return strings.EqualFold(text, "true"), nil
}

// parseProtections refuses a misspelt level, which would otherwise lower the protection unseen.
func parseProtections(text string) ([]string, error) {
	levels := splitList(strings.ToLower(text))
	for _, level := range levels {
		if level != "authentication" && level != "integrity" && level != "privacy" {
			return nil, errors.New("is not a list of authentication, integrity and privacy")
		}
	}
	return levels, nil
}

var timePattern = regexp.MustCompile(`^(\d+)\s*([a-z]*)$`)

// timeUnits gives each unit's symbol and the start of its name.
var timeUnits = []struct {
	symbol, name string
	length       time.Duration
}{
	{"ns", "nsec", time.Nanosecond},
	{"us", "usec", time.Microsecond},
	{"ms", "msec", time.Millisecond},
	{"s", "sec", time.Second},
	{"m", "min", time.Minute},
	{"h", "hour", time.Hour},
	{"d", "day", 24 * time.Hour},
}

var errNotTime = errors.New("is not a time; write a whole number of seconds, or add ns, us, ms, s, m, h or d")

func parseTime(text string) (time.Duration, error) {
	parts := timePattern.FindStringSubmatch(strings.ToLower(text))
	if parts == nil {
		return 0, errNotTime
	}
	suffix := parts[2]
	if suffix == "" || suffix == "l" { // Hive accepts Java's 600L
		suffix = "s"
	}
	for _, unit := range timeUnits {
		if suffix != unit.symbol && !strings.HasPrefix(suffix, unit.name) {
			continue
		}
		count, err := strconv.ParseInt(parts[1], 10, 64)
		if err != nil || count > int64(math.MaxInt64/unit.length) {
			return 0, errors.New("is too long a time")
		}
		return time.Duration(count) * unit.length, nil
	}
	return 0, errNotTime
}
