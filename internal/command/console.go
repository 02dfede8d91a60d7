package command

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// A console is what a subcommand has of the program that runs it.
type console struct {
	version string
	// stdout takes results, and stderr messages. A write to either first removes the line of progress.
	stdout, stderr io.Writer
	progress       *progress
}

func newConsole(version string, stdout, stderr io.Writer) *console {
	p := &progress{}
	if file, ok := stderr.(*os.File); ok && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd())) {
		p.terminal = file
		p.width, _, _ = term.GetSize(int(file.Fd())) // A terminal that does not tell its width has none here.
	}
	return &console{version: version, stdout: clearing{stdout, p}, stderr: clearing{stderr, p}, progress: p}
}

// A progress is one line on a terminal, which each report overwrites. Logs and pipes get nothing of it.
// Several goroutines may report at once.
type progress struct {
	// terminal is nil if there is none.
	terminal io.Writer
	width    int

	mu sync.Mutex
	// length is that of the line which is showing, in characters.
	length  int
	shownAt time.Time
}

// progressInterval is the least time between two reports that are shown.
const progressInterval = 100 * time.Millisecond

// showf reports what the command is doing, such as "Reading tables: 120 of 400". It is cheap enough to call for each object.
func (p *progress) showf(format string, args ...any) {
	if p.terminal == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.length > 0 && time.Since(p.shownAt) < progressInterval {
		return
	}
	line := []rune(fmt.Sprintf(format, args...))
	if p.width > 1 {
		line = line[:min(len(line), p.width-1)] // A line that wraps cannot be overwritten.
	}
	// Spaces erase the longer line before, since not every console of Windows knows escape sequences.
	fmt.Fprintf(p.terminal, "\r%-*s", p.length, string(line))
	p.length, p.shownAt = max(p.length, len(line)), time.Now()
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.length > 0 {
		fmt.Fprintf(p.terminal, "\r%*s\r", p.length, "")
		p.length = 0
	}
}

// clearing is a writer that first removes the line of progress.
type clearing struct {
	io.Writer
	progress *progress
}

func (c clearing) Write(text []byte) (int, error) {
	c.progress.clear()
	return c.Writer.Write(text)
}
