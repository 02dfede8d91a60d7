package main

import (
	"fmt"
	"time"
)

// A report prints each cost as it is measured, and the targets at the end.
type report struct {
	targets []string
}

func (r *report) printHeading() {
	fmt.Printf("%-60s %8s %8s %10s %15s %12s %7s %8s %6s\n",
		"Work", "CPU s", "Wall s", "Memory MB", "Provider CPU s", "Provider MB", "Calls", "Largest", "Load")
}

func (r *report) print(work string, c cost) {
	fmt.Printf("%-60s %8.2f %8.2f %10.0f %15.2f %12.0f %7d %8d %6.1f\n",
		work, c.cpu.Seconds(), c.wall.Seconds(), c.memory, c.childCPU.Seconds(), c.childMemory, c.traffic.Total(), c.traffic.LargestBatch, c.load)
}

func (r *report) atMost(what string, figure, limit float64) {
	r.target(what, figure, fmt.Sprint("at most ", limit), figure <= limit)
}

func (r *report) atLeast(what string, figure, limit float64) {
	r.target(what, figure, fmt.Sprint("at least ", limit), figure >= limit)
}

func (r *report) target(what string, figure float64, bound string, met bool) {
	verdict := "met"
	if !met {
		verdict = "MISSED"
	}
	r.targets = append(r.targets, fmt.Sprintf("%-76s %8.2f  %-13s %s", what, figure, bound, verdict))
}

func (r *report) printTargets() {
	fmt.Println()
	for _, line := range r.targets {
		fmt.Println(line)
	}
}

func ratio(a, b time.Duration) float64 {
	return a.Seconds() / b.Seconds()
}
