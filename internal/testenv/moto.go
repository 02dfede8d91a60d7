package testenv

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

// Moto is moto, an emulator of AWS. It stands in for RDS, Secrets Manager and STS, and is a second opinion on Glue.
// It takes any credentials, and has no database behind its RDS instances.
type Moto struct {
	port    int
	dir     string
	process *Process
}

// StartMoto starts the emulator and waits until it listens.
func StartMoto(ctx context.Context) (_ *Moto, err error) {
	m := &Moto{}
	if m.port, err = FreePort(); err != nil {
		return nil, err
	}
	if m.dir, err = os.MkdirTemp("", "moto-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			m.Stop()
		}
	}()
	cmd := exec.CommandContext(context.WithoutCancel(ctx), Tool("moto_server"), "--host", "127.0.0.1", "--port", strconv.Itoa(m.port))
	if m.process, err = StartProcess(cmd, filepath.Join(m.dir, "moto.log")); err != nil {
		return nil, err
	}
	return m, m.process.WaitForPort(ctx, m.port)
}

// SharedMoto returns the test binary's emulator. Tests must use names of their own in it.
func SharedMoto(t testing.TB) *Moto {
	t.Helper()
	return Shared(t, "moto", func() (*Moto, error) { return StartMoto(t.Context()) })
}

// URL returns the endpoint of every service.
func (m *Moto) URL() string { return "http://" + LoopbackAddress(m.port) }

// Stop ends the emulator.
func (m *Moto) Stop() {
	if m.process != nil {
		m.process.Kill()
	}
	_ = os.RemoveAll(m.dir)
}
