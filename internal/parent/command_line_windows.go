package parent

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func commandLine(pid int) ([]string, error) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(process)
	answer := new(struct {
		line windows.NTUnicodeString
		_    [1 << 15]uint16 // The text follows, and is never longer than this.
	})
	err = windows.NtQueryInformationProcess(process, windows.ProcessCommandLineInformation, unsafe.Pointer(answer), uint32(unsafe.Sizeof(*answer)), nil)
	if err != nil {
		return nil, err
	}
	return windows.DecomposeCommandLine(answer.line.String())
}
