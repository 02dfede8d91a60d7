package parent

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// The kernel's answer is the number of arguments, the program's path, some padding, the arguments and the environment.
func commandLine(pid int) ([]string, error) {
	const countSize = 4
	answer, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(answer) < countSize {
		return nil, err
	}
	_, afterPath, _ := strings.Cut(string(answer[countSize:]), "\x00")
	texts := strings.Split(strings.TrimLeft(afterPath, "\x00"), "\x00")
	return texts[:min(len(texts), int(binary.NativeEndian.Uint32(answer)))], nil
}
