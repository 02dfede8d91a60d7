package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const memoryCap = 256_000_000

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
			fmt.Printf("%-60s FAILED: %.200q\n", input.name, output)
			failures++
			continue
		}
		fmt.Printf("%-60s %8s %8.2f %10.0f\n", input.name, "", seconds, memory)
		slowest, largest = max(slowest, seconds), max(largest, memory)
	}
	b.report.atMost("Inputs past a limit: not refused under the memory cap", failures, 0)
	b.report.atMost("Inputs past a limit: seconds for the slowest refusal", slowest, 1)
	b.report.atMost("Inputs past a limit: MB for the largest refusal", largest, memoryCap/1e6)
	return ctx.Err()
}

// tryOversized prints the seconds and the megabytes that it takes to build an input and refuse it.
func tryOversized(input oversizedInput) error {
	// The limit on address space would not do: Go reserves far more than it uses.
	if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: memoryCap, Max: memoryCap}); err != nil {
		return err
	}
	started := time.Now()
	refusal := fmt.Sprint(input.refuse())
	if !strings.Contains(refusal, input.phrase) {
		return fmt.Errorf("got %s", refusal)
	}
	fmt.Println(time.Since(started).Seconds(), peakMemory("self"))
	return nil
}
