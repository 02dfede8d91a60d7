package testenv

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
)

// A server binds its port seconds after the port was chosen. These lie below the range from which
// the kernel gives ports to outgoing connections, so that none of those takes it in between.
const (
	firstPort = 12000
	portCount = 10000
)

// reservations keeps, for each port handed out, a listener on the port portCount above it. That keeps
// other test binaries from choosing the same one for as long as this one lives.
var reservations struct {
	sync.Mutex
	listeners []net.Listener
}

// FreePort returns a loopback port that nothing listens on and that no other test was given.
func FreePort() (int, error) {
	var listen net.ListenConfig
	var lastErr error
	for range 100 {
		port := firstPort + rand.IntN(portCount)
		reservation, err := listen.Listen(context.Background(), "tcp", LoopbackAddress(port+portCount))
		if err != nil {
			lastErr = err
			continue
		}
		probe, err := listen.Listen(context.Background(), "tcp", LoopbackAddress(port))
		if err != nil {
			lastErr = errors.Join(err, reservation.Close())
			continue
		}
		reservations.Lock()
		reservations.listeners = append(reservations.listeners, reservation)
		reservations.Unlock()
		return port, probe.Close()
	}
	return 0, fmt.Errorf("no free port: %w", lastErr)
}

// LoopbackAddress returns host:port for a port on the loopback interface.
func LoopbackAddress(port int) string {
	return net.JoinHostPort("127.0.0.1", strconv.Itoa(port))
}
