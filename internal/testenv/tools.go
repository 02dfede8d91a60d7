package testenv

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"testing"
)

// Root returns the project's directory: the nearest one above the working directory that holds tools/.
var Root = sync.OnceValue(func() string {
	start, _ := os.Getwd()
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "tools", "environment.yml")) {
			return dir
		}
	}
	return start
})

// BuildSetting returns ADDRESS or VERSION from provider.mk.
func BuildSetting(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(Root(), "provider.mk"))
	setting := regexp.MustCompile(`(?m)^` + name + ` := (\S+)`).FindSubmatch(content)
	if setting == nil {
		t.Fatalf("provider.mk does not set %s: %v", name, err)
	}
	return string(setting[1])
}

// cachePath leads to every tool and jar.
func cachePath(elements ...string) string {
	refuseInUnitRun()
	return filepath.Join(Root(), ".cache", filepath.Join(elements...))
}

// Tool returns the path of a program from tools/environment.yml.
func Tool(name string) string {
	daemon := cachePath("env", "sbin", name)
	if exists(daemon) {
		return daemon
	}
	return cachePath("env", "bin", name)
}

// cached returns a directory that build fills once for each distinct input.
func cached(kind, name string, input []byte, build func(dir string) error) (string, error) {
	dir := cachedDir(kind, name, input)
	if exists(dir) {
		return dir, nil
	}
	lock, err := lockCache(kind)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if exists(dir) {
		return dir, nil
	}

	partial := dir + ".partial"
	if err := os.MkdirAll(partial, 0o755); err != nil {
		return "", err
	}
	defer os.RemoveAll(partial)
	if err := build(partial); err != nil {
		return "", err
	}
	return dir, os.Rename(partial, dir)
}

func cachedDir(kind, name string, input []byte) string {
	digest := sha256.Sum256(input)
	return cachePath(kind, fmt.Sprintf("%s-%x", name, digest[:6]))
}

// lockCache lets one test binary fill a part of the cache while the others wait. Closing the file ends the lock.
func lockCache(kind string) (*os.File, error) {
	if err := os.MkdirAll(cachePath(kind), 0o755); err != nil {
		return nil, err
	}
	lock, err := os.Create(cachePath(kind, "lock"))
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		lock.Close()
		return nil, err
	}
	return lock, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
