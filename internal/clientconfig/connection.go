package clientconfig

import "cmp"

// Connection is what one client knows of a metastore that another can use too. It holds no login
// and no file, which belong to a user and a machine.
type Connection struct {
	URIs []string
	Wire Wire
	TLS  bool
	// ServicePrincipal is empty without Kerberos.
	ServicePrincipal string
	Protection       string
}

// HasMode reports whether the client itself says how the metastore is reached.
func (c Client) HasMode() bool {
	m := c.Metastore
	return m.Thrift != nil || m.JDBC != nil || m.EKSService != nil || m.Sidecar != nil || m.Glue != nil
}

// Through returns the client on that connection. What the client says of Kerberos and TLS wins.
func (c Client) Through(connection Connection) Client {
	c.Metastore.Thrift = &Thrift{URIs: connection.URIs}
	c.Wire = connection.Wire
	if connection.TLS {
		c.TLS = cmp.Or(c.TLS, &TLS{})
	}
	if connection.ServicePrincipal != "" {
		kerberos := *cmp.Or(c.Kerberos, &Kerberos{})
		kerberos.ServicePrincipal = cmp.Or(kerberos.ServicePrincipal, connection.ServicePrincipal)
		kerberos.Protection = cmp.Or(kerberos.Protection, connection.Protection)
		c.Kerberos = &kerberos
	}
	return c
}
