package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"terraform-provider-metastore/internal/testenv/proxy"
)

// A cost is what one command took.
type cost struct {
	// cpu is user and system time, of the command and its children together.
	cpu, wall time.Duration
	// childCPU is the children's part of cpu, as last sampled.
	childCPU time.Duration
	// memory and childMemory are peak resident sizes in MB. Terraform's children are its providers.
	memory, childMemory float64
	traffic             proxy.Traffic
	// load is the machine's one-minute load average when the command ended.
	load float64
	// output is what it printed.
	output string
}

// A meter counts the calls that reach a catalog.
type meter interface {
	TakeTraffic() proxy.Traffic
}

// measure runs a command, whose calls go through link, unless that is nil. It gives the cost of one that fails too.
func measure(cmd *exec.Cmd, link meter) (cost, error) {
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	if link == nil || link == (*proxy.Proxy)(nil) {
		link = new(proxy.Proxy)
	}
	link.TakeTraffic()
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return cost{}, err
	}
	exited := make(chan error)
	go func() { exited <- cmd.Wait() }()

	var c cost
	childCPU := map[string]time.Duration{}
	for samples := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-samples:
			// From /proc, since the usage that a parent is told merges a process with its children.
			pid := strconv.Itoa(cmd.Process.Pid)
			c.memory = max(c.memory, peakMemory(pid))
			for _, child := range children(pid) {
				c.childMemory = max(c.childMemory, peakMemory(child))
				childCPU[child] = max(childCPU[child], cpuTime(child))
			}
		case err := <-exited:
			if err != nil {
				err = fmt.Errorf("%s: %w; its output ends:\n%s", cmd, err, output.Bytes()[max(0, output.Len()-4000):])
			}
			c.wall, c.cpu = time.Since(started), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
			for _, spent := range childCPU {
				c.childCPU += spent
			}
			c.traffic, c.load, c.output = link.TakeTraffic(), numberAfter("/proc/loadavg", ""), output.String()
			return c, err
		}
	}
}

func children(pid string) (pids []string) {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		content, _ := os.ReadFile(list)
		pids = append(pids, strings.Fields(string(content))...)
	}
	// Until it has started its own program, a child shows its parent's memory.
	return slices.DeleteFunc(pids, func(child string) bool { return program(child) == program(pid) })
}

// cpuTime returns the user and system time of a process, or 0 if it has just ended.
func cpuTime(pid string) (spent time.Duration) {
	threads, _ := filepath.Glob("/proc/" + pid + "/task/*/schedstat")
	for _, thread := range threads {
		spent += time.Duration(numberAfter(thread, ""))
	}
	return spent
}

func program(pid string) string {
	path, _ := os.Readlink("/proc/" + pid + "/exe")
	return path
}

func peakMemory(pid string) float64 {
	return numberAfter("/proc/"+pid+"/status", "VmHWM:") * 1024 / 1e6
}

// numberAfter returns the number that follows a label in a file, or 0 if the process has just ended.
func numberAfter(file, label string) (number float64) {
	content, _ := os.ReadFile(file)
	_, rest, _ := strings.Cut(string(content), label)
	_, _ = fmt.Sscan(rest, &number)
	return number
}

// median returns the run of median CPU, with the median wall time and the highest memory of all.
func median(runs []cost) cost {
	slices.SortFunc(runs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	wall := runs[len(runs)/2].wall
	slices.SortFunc(runs, func(a, b cost) int { return cmp.Compare(a.cpu, b.cpu) })
	middle := runs[len(runs)/2]
	middle.wall = wall
	for _, run := range runs {
		middle.memory, middle.childMemory = max(middle.memory, run.memory), max(middle.childMemory, run.childMemory)
	}
	return middle
}
