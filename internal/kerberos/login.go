package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/types"
)

// Active Directory does not answer the FAST negotiation that gokrb5 otherwise insists on.
var withoutFAST = client.DisablePAFXFAST(true)

// request logs in and asks for one service ticket.
func (c Credentials) request(service Principal) (ticket Ticket, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the KDC's answer cannot be read: %v", cause)
		}
	}()

	profile, err := loadProfile(c.ConfigFile)
	if err != nil {
		return ticket, fmt.Errorf("reading the Kerberos configuration: %w", err)
	}
	settings := profile.config()
	if service.Realm != "" {
		// gokrb5 takes a service's realm from this table alone.
		settings.DomainRealm[service.host()] = service.Realm
	}

	session, err := c.newSession(profile, settings)
	if err != nil {
		return ticket, err
	}
	defer session.Destroy()
	ticket.Client = session.Credentials
	user := Principal{Name: ticket.Client.CName().PrincipalNameString(), Realm: ticket.Client.Domain()}

	if c.usesKey() {
		if err := session.Login(); err != nil {
			return ticket, explain(err, user, service)
		}
	}
	if ticket.Ticket, ticket.SessionKey, err = session.GetServiceTicket(service.Name); err != nil {
		return ticket, explain(err, user, service)
	}
	return ticket, nil
}

func (c Credentials) usesKey() bool {
	return c.KeytabFile != "" || len(c.Keytab) > 0 || c.Password != ""
}

func (c Credentials) newSession(profile *profile, settings *config.Config) (_ *client.Client, err error) {
	var user Principal
	if c.Principal != "" {
		if user, err = ParsePrincipal(c.Principal); err != nil {
			return nil, err
		}
		user.Realm = cmp.Or(user.Realm, settings.LibDefaults.DefaultRealm)
		if user.Realm == "" {
			return nil, fmt.Errorf("krb5.conf has no default_realm, so write the principal as %s@REALM", user)
		}
	}
	switch {
	case c.Password != "" && c.Principal == "":
		return nil, errors.New("a Kerberos password needs a principal")
	case c.Password != "":
		return client.NewWithPassword(user.Name, user.Realm, c.Password, settings, withoutFAST), nil
	case c.usesKey():
		return c.keytabSession(user, settings)
	}
	path, err := profile.ticketCachePath(c.TicketCache)
	if err != nil {
		return nil, err
	}
	return cacheSession(path, user, settings)
}

func (c Credentials) keytabSession(user Principal, settings *config.Config) (*client.Client, error) {
	keys, err := c.loadKeytab()
	if err != nil {
		return nil, err
	}
	keyTypes := map[Principal][]int32{}
	var holders []string
	for _, entry := range keys.Entries {
		holder := Principal{Name: strings.Join(entry.Principal.Components, "/"), Realm: entry.Principal.Realm}
		if keyTypes[holder] == nil {
			holders = append(holders, holder.String())
		}
		keyTypes[holder] = append(keyTypes[holder], entry.Key.KeyType)
	}
	if user == (Principal{}) && len(holders) == 1 {
		user, _ = ParsePrincipal(holders[0])
	}
	if keyTypes[user] == nil {
		return nil, fmt.Errorf("kerberos.principal must be one of those in the keytab: %s", strings.Join(holders, ", "))
	}

	// The KDC may answer with any type that is asked for, so ask only for those at hand.
	usable := slices.DeleteFunc(slices.Clone(aesTypes), func(t int32) bool { return !slices.Contains(keyTypes[user], t) })
	if len(usable) == 0 {
		return nil, fmt.Errorf("the keytab has no AES key for %s, and RC4 and DES are not supported: export it again with AES", user)
	}
	settings.LibDefaults.DefaultTktEnctypeIDs = usable
	return client.NewWithKeytab(user.Name, user.Realm, keys, settings, withoutFAST), nil
}

func (c Credentials) loadKeytab() (keys *keytab.Keytab, err error) {
	content := c.Keytab
	if c.KeytabFile != "" {
		if content, err = os.ReadFile(strings.TrimPrefix(c.KeytabFile, "FILE:")); err != nil {
			return nil, fmt.Errorf("reading the keytab: %w", err)
		}
	}
	keys = keytab.New()
	if !parses(keys.Unmarshal, content) || len(keys.Entries) == 0 {
		return nil, fmt.Errorf("%s is not a keytab, or is empty or damaged; check it with klist -k", cmp.Or(c.KeytabFile, "kerberos.keytab_base64"))
	}
	return keys, nil
}

func cacheSession(path string, user Principal, settings *config.Config) (*client.Client, error) {
	const advice = "run kinit, or set kerberos.keytab"
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no ticket cache at %s: %s", path, advice)
	} else if err != nil {
		return nil, fmt.Errorf("reading the ticket cache: %w", err)
	}
	cache := new(credentials.CCache)
	if !parses(cache.Unmarshal, content) {
		return nil, fmt.Errorf("the ticket cache %s is empty or damaged: %s", path, advice)
	}

	holder := Principal{Name: cache.GetClientPrincipalName().PrincipalNameString(), Realm: cache.GetClientRealm()}
	if user != (Principal{}) && user != holder {
		return nil, fmt.Errorf("the ticket cache %s belongs to %s, not to %s: %s", path, holder, user, advice)
	}
	grant, found := cache.GetEntry(types.PrincipalName{NameString: []string{"krbtgt", holder.Realm}})
	if !found {
		return nil, fmt.Errorf("the ticket cache %s has no ticket-granting ticket: %s", path, advice)
	}
	if time.Now().After(grant.EndTime) {
		return nil, fmt.Errorf("the ticket of %s expired at %s: %s", holder, grant.EndTime.Format(time.RFC3339), advice)
	}
	return client.NewFromCCache(cache, settings, withoutFAST)
}

// parses hides what gokrb5 does with a damaged file: it panics, or quotes the keys in its error.
func parses(unmarshal func([]byte) error, content []byte) (ok bool) {
	defer func() { _ = recover() }()
	return unmarshal(slices.Clip(content)) == nil
}
