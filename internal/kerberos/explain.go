package kerberos

import (
	"fmt"
	"net"
	"strings"
)

// explain puts the cause and the fix before a failure of gokrb5, which keeps causes only as text.
func explain(err error, user, service Principal) error {
	said := func(phrase string) bool { return strings.Contains(err.Error(), phrase) }
	var advice string
	switch {
	case said("KDC_ERR_S_PRINCIPAL_UNKNOWN"):
		advice = fmt.Sprintf("the KDC does not know the service %s: set kerberos.service_principal to the server's hive.metastore.kerberos.principal", service)
		if net.ParseIP(service.host()) != nil {
			advice += ". _HOST stands for the host in the URI, so use the server's full name there and not its IP address"
		}
	case said("KDC_ERR_C_PRINCIPAL_UNKNOWN"):
		advice = fmt.Sprintf("the KDC does not know the principal %s", user)
	case said("KDC_ERR_PREAUTH_FAILED"), said("password/keytab incorrect"), said("matching key not found"):
		advice = fmt.Sprintf("the password of %s is wrong, or its keytab is older than its current key", user)
	case said("KDC_ERR_CLIENT_REVOKED"), said("KDC_ERR_KEY_EXPIRED"), said("KDC_ERR_NAME_EXP"):
		advice = fmt.Sprintf("the account %s is locked or has expired", user)
	case said("KDC_ERR_ETYPE_NOSUPP"):
		advice = fmt.Sprintf("%s or %s has no AES key, and RC4 and DES are not supported", user, service)
	case said("KRB_AP_ERR_SKEW"), said("clock skew"):
		advice = "this machine's clock differs too much from the KDC's"
	case said("KRB_AP_ERR_TKT_EXPIRED"), said("no valid existing session"):
		advice = fmt.Sprintf("the ticket of %s has expired: run kinit, or set kerberos.keytab", user)
	case said("no KDCs defined"), said("no KDC SRV records"), said("does not have any defined KDCs"), said("lookup _kerberos"):
		advice = fmt.Sprintf("no KDC is known for the realm of %s or of %s: list one under [realms] in the krb5.conf "+
			"that kerberos.config_file or KRB5_CONFIG names. Realms are case-sensitive", user, service)
	case said("Networking_Error"), said("error sending to a KDC"):
		return fmt.Errorf("%w: %w", ErrKDCUnreachable, err)
	default:
		advice = fmt.Sprintf("%s got no ticket for %s", user, service)
	}
	return fmt.Errorf("%s (%w)", advice, err)
}
