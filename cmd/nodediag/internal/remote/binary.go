package remote

import (
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// openBinary opens the nodediag for a host, given its `uname -sm`: the one chosen, this one, or one beside this one.
func openBinary(chosen, machine string) (*os.File, error) {
	system, processor, _ := strings.Cut(machine, " ")
	arch, want := "amd64", elf.EM_X86_64
	switch {
	case system == "Linux" && processor == "x86_64":
	case system == "Linux" && (processor == "aarch64" || processor == "arm64"):
		arch, want = "arm64", elf.EM_AARCH64
	default:
		return nil, fmt.Errorf("the host is %q, and nodediag runs on Linux, amd64 or arm64", machine)
	}
	path := chosen
	if path == "" {
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		if path = self; runtime.GOOS != "linux" || runtime.GOARCH != arch {
			path = filepath.Join(filepath.Dir(self), "nodediag-linux-"+arch)
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("the host is %s: put nodediag-linux-%s beside this program, or give --binary (%w)", arch, arch, err)
	}
	if header, err := elf.NewFile(file); err == nil && header.Machine != want {
		file.Close()
		return nil, fmt.Errorf("the host is %s, and %s is built for another architecture", arch, path)
	}
	return file, nil
}
