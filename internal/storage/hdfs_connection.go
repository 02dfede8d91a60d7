package storage

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"github.com/colinmarc/hdfs/v2"
	krbclient "github.com/jcmturner/gokrb5/v8/client"
	krbconfig "github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/credentials"

	"terraform-provider-metastore/internal/kerberos"
)

const hdfsDialTimeout = 10 * time.Second

var errNoTicket = errors.New("no Kerberos ticket for the name node")

// A connection is a client of one name node. The client takes no context, so a request is
// cancelled by closing its sockets.
type connection struct {
	node   nameNode
	client *hdfs.Client
	abort  context.CancelFunc
}

func connect(ctx context.Context, node nameNode, options hdfs.ClientOptions, tickets *kerberos.Source) (_ *connection, err error) {
	if node.principal.Name != "" {
		if options.KerberosClient, options.KerberosServicePrincipleName, err = ticketHolder(ctx, tickets, node.principal); err != nil {
			return nil, err
		}
	}
	life, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, abort)()
	dial := func(_ context.Context, network, address string) (net.Conn, error) {
		socket, err := (&net.Dialer{Timeout: hdfsDialTimeout}).DialContext(life, network, address)
		if err != nil {
			return nil, err
		}
		return abortable{socket, context.AfterFunc(life, func() { _ = socket.Close() })}, nil
	}

	var dialled atomic.Bool
	options.Addresses = []string{node.address}
	options.NamenodeReadTimeout, options.NamenodeWriteTimeout = hdfsTimeout, hdfsTimeout
	options.DatanodeDialFunc = dial
	options.NamenodeDialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		if dialled.Swap(true) { // The cluster connects again, with a fresh ticket and to the active node.
			return nil, net.ErrClosed
		}
		return dial(ctx, network, address)
	}
	client, err := hdfs.NewClient(options)
	if err != nil {
		abort()
		return nil, err
	}
	return &connection{node: node, client: client, abort: abort}, nil
}

func (c *connection) run(ctx context.Context, operation func(*hdfs.Client) error) error {
	defer context.AfterFunc(ctx, c.abort)()
	return operation(c.client)
}

func (c *connection) close() {
	c.abort()
	_ = c.client.Close()
}

// An abortable socket is closed with its connection, unless it was closed before.
type abortable struct {
	net.Conn
	release func() bool
}

func (s abortable) Close() error {
	s.release()
	return s.Conn.Close()
}

// ticketHolder returns a Kerberos client that holds one service ticket and knows no KDC, and the
// service's name. That lets every connection share one login.
func ticketHolder(ctx context.Context, tickets *kerberos.Source, service kerberos.Principal) (*krbclient.Client, string, error) {
	ticket, err := tickets.Ticket(ctx, service)
	if err != nil && strings.Contains(err.Error(), "KDC_ERR_S_PRINCIPAL_UNKNOWN") {
		err = fmt.Errorf("the KDC does not know %s: check %s, where _HOST stands for the host in the name node's address", service, principalKey)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%w: %w", errNoTicket, err)
	}
	entry := &credentials.Credential{Key: ticket.SessionKey, EndTime: time.Now().Add(time.Hour)}
	if entry.Ticket, err = ticket.Ticket.Marshal(); err != nil {
		return nil, "", err
	}
	// gokrb5 opens only a cache that has an entry under this name, and then files each ticket under its own.
	entry.Server.PrincipalName.NameString = []string{"krbtgt", ticket.Client.Domain()}
	cache := &credentials.CCache{Credentials: []*credentials.Credential{entry}}
	cache.DefaultPrincipal.Realm, cache.DefaultPrincipal.PrincipalName = ticket.Client.Domain(), ticket.Client.CName()
	holder, err := krbclient.NewFromCCache(cache, krbconfig.New())
	return holder, ticket.Ticket.SName.PrincipalNameString(), err
}
