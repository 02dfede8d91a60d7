package kerberos

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// hostPlaceholder stands, as in Hadoop, for the host of the URI being dialled.
const hostPlaceholder = "_HOST"

// A Principal is a Kerberos name. Realm is empty where it was left out.
type Principal struct {
	Name, Realm string
}

// ParsePrincipal reads name, name@REALM or service/host@REALM.
func ParsePrincipal(text string) (Principal, error) {
	text = strings.TrimSpace(text)
	name, realm, hasRealm := strings.Cut(text, "@")
	malformed := slices.Contains(strings.Split(name, "/"), "") || strings.ContainsFunc(text, unicode.IsSpace) ||
		hasRealm && (realm == "" || strings.Contains(realm, "@"))
	if malformed {
		return Principal{}, fmt.Errorf("%q is not a Kerberos principal such as user@REALM or hive/_HOST@REALM", text)
	}
	return Principal{Name: name, Realm: realm}, nil
}

// ParseServicePrincipal is [ParsePrincipal] for a name that must have a host part.
func ParseServicePrincipal(text string) (Principal, error) {
	principal, err := ParsePrincipal(text)
	if err == nil && strings.Count(principal.Name, "/") != 1 {
		err = fmt.Errorf("%q is not a service's principal, which has the form hive/_HOST@REALM", text)
	}
	return principal, err
}

// OnHost fills in _HOST.
func (p Principal) OnHost(host string) Principal {
	if service, instance, _ := strings.Cut(p.Name, "/"); instance == hostPlaceholder {
		p.Name = service + "/" + strings.ToLower(strings.TrimSuffix(host, "."))
	}
	return p
}

func (p Principal) host() string {
	return p.Name[strings.LastIndex(p.Name, "/")+1:]
}

func (p Principal) String() string {
	if p.Realm == "" {
		return p.Name
	}
	return p.Name + "@" + p.Realm
}
