package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
)

const (
	defaultConfigFile = "/etc/krb5.conf"
	defaultKDCPort    = "88"
)

// aesTypes are the only encryption types asked for, strongest first.
var aesTypes = []int32{
	etypeID.AES256_CTS_HMAC_SHA1_96, etypeID.AES256_CTS_HMAC_SHA384_192,
	etypeID.AES128_CTS_HMAC_SHA1_96, etypeID.AES128_CTS_HMAC_SHA256_128,
}

// loadProfile reads the named file, or else the list in KRB5_CONFIG, or else the system's file.
func loadProfile(named string) (*profile, error) {
	p := &profile{}
	if named != "" {
		return p, p.readFile(named)
	}
	// As with MIT's tools these may be missing, since DNS can name the KDCs.
	for _, path := range filepath.SplitList(cmp.Or(os.Getenv("KRB5_CONFIG"), defaultConfigFile)) {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := p.readFile(path); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// config returns the settings that a client needs in order to get a ticket.
func (p *profile) config() *config.Config {
	c := config.New()
	defaults := &c.LibDefaults
	defaults.DefaultRealm = p.first("libdefaults", "default_realm")
	defaults.DNSLookupKDC = !slices.Contains([]string{"false", "no", "n", "off", "nil", "0"},
		strings.ToLower(p.first("libdefaults", "dns_lookup_kdc")))
	if limit, err := strconv.Atoi(p.first("libdefaults", "udp_preference_limit")); err == nil {
		defaults.UDPPreferenceLimit = max(limit, 1) // To gokrb5, 1 means TCP alone.
	}
	defaults.DefaultTktEnctypeIDs, defaults.DefaultTGSEnctypeIDs, defaults.PermittedEnctypeIDs = aesTypes, aesTypes, aesTypes

	kdcs := map[string][]string{}
	for _, r := range p.relations {
		switch {
		case len(r.path) == 3 && r.path[0] == "realms" && r.path[2] == "kdc":
			kdcs[r.path[1]] = append(kdcs[r.path[1]], kdcAddress(r.value))
		case len(r.path) == 2 && r.path[0] == "domain_realm" && c.DomainRealm[r.path[1]] == "":
			c.DomainRealm[r.path[1]] = r.value
		}
	}
	for realm, addresses := range kdcs {
		c.Realms = append(c.Realms, config.Realm{Realm: realm, KDC: addresses})
	}
	return c
}

func kdcAddress(value string) string {
	value = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(value, "*"), "tcp/"), "udp/")
	if _, _, err := net.SplitHostPort(value); err == nil {
		return value
	}
	return net.JoinHostPort(strings.Trim(value, "[]"), defaultKDCPort)
}

// ticketCachePath finds the cache as MIT's tools do, if none is named.
func (p *profile) ticketCachePath(named string) (string, error) {
	name := cmp.Or(named, os.Getenv("KRB5CCNAME"), p.first("libdefaults", "default_ccache_name"), "/tmp/krb5cc_%{uid}")
	name = strings.NewReplacer(
		"%{uid}", strconv.Itoa(os.Getuid()), "%{euid}", strconv.Itoa(os.Geteuid()), "%{TEMP}", os.TempDir(),
	).Replace(name)

	kind, path, _ := strings.Cut(name, ":")
	switch kind {
	case "FILE":
		return path, nil
	case "DIR":
		if file, single := strings.CutPrefix(path, ":"); single {
			return file, nil
		}
		primary, _ := os.ReadFile(filepath.Join(path, "primary"))
		return filepath.Join(path, cmp.Or(strings.TrimSpace(string(primary)), "tkt")), nil
	case "KEYRING", "KCM", "API", "MEMORY", "MSLSA":
		return "", fmt.Errorf("the ticket cache %s is not a file, and only files can be read: "+
			"set KRB5CCNAME=FILE:<path> and run kinit again, or use a keytab", name)
	}
	return name, nil
}
