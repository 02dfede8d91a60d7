package memory_test

import (
	"testing"
	"time"

	"terraform-provider-metastore/internal/store/memory"
	"terraform-provider-metastore/internal/store/storetest"
)

func runContract(t *testing.T, options ...memory.Option) {
	t.Helper()
	directory := t.TempDir()
	s := memory.New(append(options, memory.OnDisk(directory))...)
	storetest.Run(t, storetest.Subject{Store: s, Directory: directory, NextSecond: func() { s.Advance(time.Second) }, Unknown: s})
}

func TestContract(t *testing.T) {
	for version, release := range memory.Releases {
		t.Run(version, func(t *testing.T) { runContract(t, memory.Like(release), memory.StoppedClock()) })
	}
	t.Run("a clock that ticks", func(t *testing.T) { runContract(t) })
	t.Run("without compare-and-set", func(t *testing.T) { runContract(t, memory.Like(memory.Hive23), memory.WithoutCompareAndSet()) })
}

func TestContractOfLocks(t *testing.T) {
	storetest.RunLocks(t, memory.New())
}
