package proxy

import (
	"bytes"
	"context"
	"io"
	"net"

	"github.com/apache/thrift/lib/go/thrift"

	"terraform-provider-metastore/internal/hmsclient/wire"
)

// A message is a call or a reply, both decoded and as it arrived.
type message struct {
	method string
	body   wire.Struct
	bytes  []byte
	// oneWay marks the call that gets no reply: the shutdown with which Hive's client takes leave.
	oneWay bool
}

// A peer is one end of a link. As each end waits for the other's message, no read runs past one.
type peer struct {
	net.Conn
	protocol thrift.TProtocol
	received bytes.Buffer
}

func newPeer(conn net.Conn) *peer {
	p := &peer{Conn: conn}
	p.protocol = thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportR(io.TeeReader(conn, &p.received)), nil)
	return p
}

// receive returns the next message, whose bytes are valid until the one after.
func (p *peer) receive(ctx context.Context) (message, error) {
	p.received.Reset()
	method, _, _, err := p.protocol.ReadMessageBegin(ctx)
	if err != nil {
		return message{}, err
	}
	body, err := wire.ReadStruct(ctx, p.protocol)
	return message{method: method, body: body, bytes: p.received.Bytes(), oneWay: method == "shutdown"}, err
}

// serve relays one client's calls until either side, or a fault, ends the link.
func (p *Proxy) serve(ctx context.Context, conn net.Conn) {
	defer p.dismiss(conn)
	if !p.admit(conn) {
		return
	}
	upstream, err := new(net.Dialer).DialContext(ctx, "tcp", p.target)
	if err != nil {
		return
	}
	defer upstream.Close()

	p.travel(2) // TCP's handshake.
	client, server := newPeer(conn), newPeer(upstream)
	for usable := true; usable; {
		usable = p.relay(ctx, client, server)
	}
}

// relay handles one call, and reports whether the link can carry another.
func (p *Proxy) relay(ctx context.Context, client, server *peer) bool {
	request, err := client.receive(ctx)
	if err != nil {
		return false
	}
	p.travel(1)
	fault, reply, err := p.deliver(ctx, request, client, server)
	if err != nil {
		return false
	}
	if fault != None {
		p.countFault(fault)
	}
	p.travel(1)

	_, err = client.Write(fault.spoil(reply))
	if fault.hangs() {
		_, _ = io.Copy(io.Discard, client) // It returns once the client gives up.
	}
	return err == nil && (fault == None || fault == Refuse)
}

// deliver passes a request to the server, unless its fault is that it never arrives.
func (p *Proxy) deliver(ctx context.Context, request message, client, server *peer) (Fault, message, error) {
	fault := p.judge(Call{Method: request.method, Args: request.body})
	switch fault {
	case DropRequest, StallRequest:
		return fault, message{}, nil
	case Refuse:
		return fault, request, nil
	case DropWhileWorking:
		_ = client.Close()
	case Outage:
		p.cutOff(outageLength)
	}
	if _, err := server.Write(request.bytes); err != nil || request.oneWay {
		return fault, message{}, err
	}
	reply, err := server.receive(ctx)
	return fault, reply, err
}
