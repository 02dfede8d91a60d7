package sqlschema

import (
	"bytes"
	"io"
	"net"
	"sync/atomic"
)

// countQueries returns how many statements a whole drift check sends, by watching its connection.
func (f fixture) countQueries() int {
	f.t.Helper()
	listener, err := new(net.ListenConfig).Listen(f.t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		f.t.Fatal(err)
	}
	defer listener.Close()

	counter := &statementCounter{}
	direct := f.Database
	go func() {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		defer client.Close()
		server, err := direct.dial(f.t.Context(), "", "")
		if err != nil {
			return
		}
		defer server.Close()
		go func() { _, _ = io.Copy(client, server) }()
		_, _ = io.Copy(io.MultiWriter(counter, server), client)
	}()

	f.TunnelAddress = listener.Addr().String()
	if _, err := f.Inspect(f.t.Context(), Request{}); err != nil {
		f.t.Fatal(err)
	}
	return int(counter.count.Load())
}

// A statementCounter counts the writes that hold SQL. Neither driver sends a statement before the
// last is answered, and each is far smaller than a buffer.
type statementCounter struct {
	count atomic.Int64
}

func (c *statementCounter) Write(data []byte) (int, error) {
	for _, verb := range []string{"SELECT ", "SHOW ", "SET "} {
		if bytes.Contains(data, []byte(verb)) {
			c.count.Add(1)
			break
		}
	}
	return len(data), nil
}
