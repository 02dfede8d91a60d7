//go:build !darwin && !windows

package parent

import (
	"fmt"
	"os"
	"strings"
)

func commandLine(pid int) ([]string, error) {
	line, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.Split(string(line), "\x00"), err
}
