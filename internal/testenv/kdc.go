package testenv

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// The names in every test KDC.
const (
	Realm = "EXAMPLE.TEST"
	// HivePrincipal is the metastore's. Clients that spell it with _HOST must use [Hive.NamedURI].
	HivePrincipal = "hive/localhost@" + Realm
)

const krb5Conf = `[libdefaults]
  default_realm = %[1]s
  dns_lookup_kdc = false
  dns_lookup_realm = false
  dns_canonicalize_hostname = false
  rdns = false
  udp_preference_limit = 1

[realms]
  %[1]s = {
    kdc = %[2]s
  }
`

const kdcConf = `[kdcdefaults]
  kdc_listen = %[2]s
  kdc_tcp_listen = %[2]s

[realms]
  %[1]s = {
    database_name = %[3]s/principals
    key_stash_file = %[3]s/stash
    supported_enctypes = aes256-cts:normal aes128-cts:normal aes256-sha2:normal aes128-sha2:normal
  }

[logging]
  default = STDERR
`

// KDC is a real MIT Kerberos key distribution centre for [Realm].
type KDC struct {
	dir     string
	port    int
	process *Process
	admin   sync.Mutex
	users   atomic.Int32
}

// StartKDC starts a KDC that knows [HivePrincipal].
func StartKDC(ctx context.Context) (_ *KDC, err error) {
	k := &KDC{}
	if k.port, err = FreePort(); err != nil {
		return nil, err
	}
	if k.dir, err = os.MkdirTemp("", "kdc-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			k.Stop()
			err = fmt.Errorf("starting the KDC: %w", err)
		}
	}()

	if err := os.WriteFile(k.ConfigPath(), fmt.Appendf(nil, krb5Conf, Realm, k.Address()), 0o644); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(k.dir, "kdc.conf"), fmt.Appendf(nil, kdcConf, Realm, k.Address(), k.dir), 0o644); err != nil {
		return nil, err
	}
	if err := Run(k.command(ctx, "kdb5_util", "create", "-s", "-P", "master")); err != nil {
		return nil, err
	}
	if err := k.exportKeys(ctx, HivePrincipal, k.hiveKeytab(), "-randkey"); err != nil {
		return nil, err
	}
	daemon := k.command(context.WithoutCancel(ctx), "krb5kdc", "-n")
	if k.process, err = StartProcess(daemon, filepath.Join(k.dir, "kdc.log")); err != nil {
		return nil, err
	}
	return k, k.process.WaitForPort(ctx, k.port)
}

// SharedKDC returns the test binary's KDC.
func SharedKDC(t testing.TB) *KDC {
	t.Helper()
	return Shared(t, "KDC", func() (*KDC, error) { return StartKDC(t.Context()) })
}

// Stop ends the KDC and removes its files.
func (k *KDC) Stop() {
	if k.process != nil {
		k.process.Kill()
	}
	_ = os.RemoveAll(k.dir)
}

// Address returns host:port.
func (k *KDC) Address() string { return LoopbackAddress(k.port) }

// ConfigPath returns the krb5.conf that leads to this KDC.
func (k *KDC) ConfigPath() string { return filepath.Join(k.dir, "krb5.conf") }

// Log returns the KDC's record of the requests that it answered.
func (k *KDC) Log() string { return k.process.Log() }

// JVMFlags point a JVM at this KDC.
func (k *KDC) JVMFlags() []string {
	return []string{"-Djava.security.krb5.conf=" + k.ConfigPath()}
}

// A KerberosUser is a principal with its three kinds of credentials.
type KerberosUser struct {
	Principal, Password string
	// Keytab and TicketCache are paths.
	Keytab, TicketCache string
}

// NewUser adds a principal whose name begins with prefix. Options go to kadmin's addprinc.
func (k *KDC) NewUser(t testing.TB, prefix string, options ...string) KerberosUser {
	t.Helper()
	name := fmt.Sprint(prefix, k.users.Add(1))
	dir := t.TempDir()
	user := KerberosUser{
		Principal:   name + "@" + Realm,
		Password:    "password-of-" + name,
		Keytab:      filepath.Join(dir, "user.keytab"),
		TicketCache: filepath.Join(dir, "tickets"),
	}
	options = append([]string{"-pw", user.Password, "+requires_preauth"}, options...)
	if err := k.exportKeys(t.Context(), user.Principal, user.Keytab, options...); err != nil {
		t.Fatal(err)
	}
	if err := Run(k.command(t.Context(), "kinit", "-k", "-t", user.Keytab, "-c", "FILE:"+user.TicketCache, user.Principal)); err != nil {
		t.Fatal(err)
	}
	return user
}

// Admin runs one kadmin command, such as "change_password", "-randkey", principal.
func (k *KDC) Admin(ctx context.Context, args ...string) error {
	k.admin.Lock()
	defer k.admin.Unlock()
	return Run(k.command(ctx, "kadmin.local", args...))
}

// Secure returns options for a metastore that demands Kerberos, at the given levels of
// hadoop.rpc.protection: authentication, integrity or privacy.
func (k *KDC) Secure(options HiveOptions, protection ...string) HiveOptions {
	options.Properties = merged(options.Properties, map[string]string{
		"hive.metastore.sasl.enabled":         "true",
		"hive.metastore.kerberos.principal":   HivePrincipal,
		"hive.metastore.kerberos.keytab.file": k.hiveKeytab(),
	})
	options.CoreSite = merged(options.CoreSite, map[string]string{
		"hadoop.security.authentication": "kerberos",
		"hadoop.rpc.protection":          strings.Join(protection, ","),
	})
	options.JVMFlags = append(k.JVMFlags(), options.JVMFlags...)
	return options
}

// SharedKerberosHive returns the test binary's Hive 2.3 that demands a ticket from [SharedKDC].
// It offers all three levels of protection.
func SharedKerberosHive(t testing.TB) *Hive {
	t.Helper()
	options := SharedKDC(t).Secure(HiveOptions{}, "privacy", "integrity", "authentication")
	return Shared(t, "Hive with Kerberos", func() (*Hive, error) { return StartHive(t.Context(), options) })
}

func (k *KDC) hiveKeytab() string { return filepath.Join(k.dir, "hive.keytab") }

func (k *KDC) exportKeys(ctx context.Context, principal, keytab string, options ...string) error {
	if err := k.Admin(ctx, append(append([]string{"addprinc"}, options...), principal)...); err != nil {
		return err
	}
	return k.Admin(ctx, "ktadd", "-k", keytab, "-norandkey", principal)
}

func (k *KDC) command(ctx context.Context, tool string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, Tool(tool), args...)
	cmd.Env = []string{"KRB5_CONFIG=" + k.ConfigPath(), "KRB5_KDC_PROFILE=" + filepath.Join(k.dir, "kdc.conf"), "USER=admin"}
	return cmd
}

func merged(base, more map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, base)
	maps.Copy(all, more)
	return all
}
