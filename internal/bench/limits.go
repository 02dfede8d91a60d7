package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const memoryCap = 256_000_000

// An oversizedInput lies past one of the limits that the documentation states.
type oversizedInput struct {
	name string
	// phrase is in the error that names the limit.
	phrase string
	// prepare builds the input, with any files in the working directory, and returns the call that must refuse it.
	prepare func() (func() error, error)
}

// limits tries each input in a process of its own, which the kernel holds to the memory cap.
func (b *bench) limits(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var slowest, largest, failures float64
	for i, input := range oversizedInputs {
		cmd := exec.CommandContext(ctx, self, "-refuse", strconv.Itoa(i))
		cmd.Dir, cmd.Env = b.dir, withoutLogging()
		output, _ := cmd.CombinedOutput() // Anything but two numbers is a failure.
		var seconds, memory float64
		if _, err := fmt.Sscan(string(output), &seconds, &memory); err != nil {
			fmt.Printf("%-52s FAILED: %.100q\n", input.name, output)
			failures++
			continue
		}
		fmt.Printf("%-52s %8s %8.2f %10.0f\n", input.name, "", seconds, memory)
		slowest, largest = max(slowest, seconds), max(largest, memory)
	}
	b.report.atMost("Inputs past a limit: not refused under the memory cap", failures, 0)
	b.report.atMost("Inputs past a limit: seconds for the slowest refusal", slowest, 1)
	b.report.atMost("Inputs past a limit: MB for the largest refusal", largest, memoryCap/1e6)
	return ctx.Err()
}

// tryOversized prints the seconds and the megabytes that it takes to refuse an input.
func tryOversized(input oversizedInput) error {
	// The limit on address space would not do: Go reserves far more than it uses.
	if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: memoryCap, Max: memoryCap}); err != nil {
		return err
	}
	refuse, err := input.prepare()
	if err != nil {
		return err
	}
	runtime.GC()
	started := time.Now()
	refusal := fmt.Sprint(refuse())
	if !strings.Contains(refusal, input.phrase) {
		return fmt.Errorf("got %s", refusal)
	}
	fmt.Println(time.Since(started).Seconds(), peakMemory("self"))
	return nil
}
