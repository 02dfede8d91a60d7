package testenv

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	// startTimeout is far above any real start, so that a loaded machine does not fail a test.
	startTimeout = 10 * time.Minute
	stopTimeout  = 20 * time.Second
	logTailBytes = 6000
	pollInterval = 100 * time.Millisecond
	// takenPolls outlasts a socket that is only closing, as when a server tries its port before it binds it.
	takenPolls = 20
)

// A Process is a running server, in a process group of its own.
type Process struct {
	cmd     *exec.Cmd
	logPath string
	exited  chan struct{}
}

// StartProcess starts cmd and appends its output to the file at logPath, unless cmd directs it
// elsewhere. The process and its children are killed if this program dies.
func StartProcess(cmd *exec.Cmd, logPath string) (*Process, error) {
	log, err := os.OpenFile(logPath, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	if cmd.Stdout == nil {
		cmd.Stdout = log
	}
	if cmd.Stderr == nil {
		cmd.Stderr = log
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = true
	if err := cmd.Start(); err != nil {
		return nil, err
	}

	p := &Process{cmd: cmd, logPath: logPath, exited: make(chan struct{})}
	dismiss, err := startWatchdog(cmd.Process.Pid)
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, err
	}
	go func() {
		_ = cmd.Wait()
		dismiss()
		close(p.exited)
	}()
	return p, nil
}

// startWatchdog starts a shell that kills a process group once its input closes, which the
// kernel sees to however this program ends.
func startWatchdog(group int) (dismiss func(), err error) {
	watchdog := exec.CommandContext(context.Background(),
		"/bin/sh", "-c", `read -r _; kill -s KILL -- "-$0"`, strconv.Itoa(group))
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of the reach of Ctrl-C
	if _, err := watchdog.StdinPipe(); err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, err
	}
	return func() {
		_ = watchdog.Process.Kill()
		_ = watchdog.Wait()
	}, nil
}

// WaitUntil waits until the process, or a child of it, is the one listener on the loopback port, and
// then calls ready until it succeeds. If the process ends first, the error quotes its log.
func (p *Process) WaitUntil(ctx context.Context, port int, ready func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for taken := 0; ; {
		err := p.checkListens(ctx, port)
		if err == nil {
			if err = ready(ctx); err == nil {
				return nil
			}
		}
		if errors.Is(err, errPortTaken) {
			taken++
		} else {
			taken = 0
		}
		if taken == takenPolls {
			return p.failure(fmt.Errorf("cannot serve: %w", err))
		}
		select {
		case <-p.exited:
			return p.failure(fmt.Errorf("ended while starting (%s): %w", p.cmd.ProcessState, err))
		case <-ctx.Done():
			return p.failure(fmt.Errorf("is not ready: %w", err))
		case <-time.After(pollInterval):
		}
	}
}

// WaitForPort is [Process.WaitUntil] for a server that is ready once it listens.
func (p *Process) WaitForPort(ctx context.Context, port int) error {
	return p.WaitUntil(ctx, port, func(context.Context) error { return nil })
}

// WaitForLog waits until the process has written a text.
func (p *Process) WaitForLog(ctx context.Context, text string) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for ended := false; !strings.Contains(p.Log(), text); {
		if ended {
			return p.failure(fmt.Errorf("has not written %q", text))
		}
		select {
		case <-p.exited:
			ended = true
		case <-ctx.Done():
			ended = true
		case <-time.After(pollInterval):
		}
	}
	return nil
}

func (p *Process) failure(err error) error {
	log := p.Log()
	return fmt.Errorf("%s %w; its log ends:\n%s", filepath.Base(p.cmd.Path), err, log[max(0, len(log)-logTailBytes):])
}

// Log returns what the process has written so far.
func (p *Process) Log() string {
	content, _ := os.ReadFile(p.logPath)
	return string(content)
}

// Wait waits until the process ends, and returns its exit status, which is -1 after a signal.
func (p *Process) Wait(ctx context.Context) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	select {
	case <-p.exited:
		return p.cmd.ProcessState.ExitCode(), nil
	case <-ctx.Done():
		return 0, p.failure(fmt.Errorf("has not ended: %w", ctx.Err()))
	}
}

// Exited returns a channel that is closed when the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Shutdown sends the process a signal and waits for it to end, killing it if that takes long.
func (p *Process) Shutdown(signal os.Signal) {
	_ = p.cmd.Process.Signal(signal)
	select {
	case <-p.exited:
	case <-time.After(stopTimeout):
		p.Kill()
	}
}

// Kill ends the process and its children at once, and waits for it.
func (p *Process) Kill() {
	select {
	case <-p.exited:
	default:
		_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
		<-p.exited
	}
}

// Run runs a short command. Its error quotes the command's output.
func Run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", filepath.Base(cmd.Path), err, output)
	}
	return nil
}
