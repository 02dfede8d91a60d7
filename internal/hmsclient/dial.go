package hmsclient

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"

	"github.com/apache/thrift/lib/go/thrift"

	"terraform-provider-metastore/internal/hmsclient/wire"
)

// A dialer opens connections that are ready for calls.
type dialer struct {
	config    Config
	addresses []string
}

func newDialer(config Config) (*dialer, error) {
	if len(config.URIs) == 0 {
		return nil, errors.New("no metastore URI is set")
	}
	d := &dialer{config: config}
	for _, uri := range config.URIs {
		parsed, err := url.Parse(uri)
		if err != nil || parsed.Scheme != "thrift" || parsed.Hostname() == "" {
			return nil, fmt.Errorf("%q is not of the form thrift://host:port", uri)
		}
		port := parsed.Port()
		if port == "" {
			port = DefaultPort
		}
		d.addresses = append(d.addresses, net.JoinHostPort(parsed.Hostname(), port))
	}
	return d, nil
}

// dial returns a connection to the first server that answers.
func (d *dialer) dial(ctx context.Context) (*conn, error) {
	var failures []error
	for _, address := range d.addresses {
		c, err := d.dialOne(ctx, address)
		if err == nil {
			return c, nil
		}
		failures = append(failures, err)
	}
	return nil, &TransportError{Err: errors.Join(failures...)}
}

func (d *dialer) dialOne(ctx context.Context, address string) (*conn, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	protocol := thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportRW(socket), &thrift.TConfiguration{})
	c := &conn{address: address, protocol: protocol, closer: socket}
	if d.config.User == "" {
		return c, nil
	}
	_, err = c.call(ctx, setUGI, wire.Args(wire.String(d.config.User), wire.Strings(nil)))
	if isTransport(err) {
		c.close()
		return nil, err
	}
	return c, nil
}
