package faults

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tarn-sql/tarn/conformance/peers"
)

// forgetfulDisk is a model of a file system that keeps, when the power fails, no more than POSIX promises: what a file
// held when it was last synced, under the names that its folder held when that was last synced.
type forgetfulDisk struct {
	unsyncedData, unsyncedNames map[string]bool
}

// apply follows one system call, which names some paths.
func (d forgetfulDisk) apply(call string, paths []string) {
	switch path := paths[0]; call {
	case "mkdirat", "open", "openat":
		d.unsyncedNames[path] = true
	case "write", "pwrite64":
		d.unsyncedData[path] = true
	case "fsync", "fdatasync":
		delete(d.unsyncedData, path)
		for name := range d.unsyncedNames {
			if filepath.Dir(name) == path {
				delete(d.unsyncedNames, name)
			}
		}
	case "renameat", "renameat2":
		d.unsyncedNames[paths[1]], d.unsyncedData[paths[1]] = true, d.unsyncedData[path]
		fallthrough
	case "unlink", "unlinkat":
		delete(d.unsyncedData, path)
		delete(d.unsyncedNames, path)
	}
}

// losses returns what a power cut would now damage on the way to a path, at it or beneath it.
func (d forgetfulDisk) losses(path string) (lost []string) {
	for _, unsynced := range []map[string]bool{d.unsyncedData, d.unsyncedNames} {
		for name, is := range unsynced {
			if is && (strings.HasPrefix(name+"/", path+"/") || strings.HasPrefix(path, name+"/")) {
				lost = append(lost, name)
			}
		}
	}
	return lost
}

var (
	tracedCall = regexp.MustCompile(`^\d+ +(\w+)\((?:(\d+)<([^>]*)>)?`)
	tracedPath = regexp.MustCompile(`"(/[^"]*)"`)
)

// trace runs statements with tarn sql, and returns a line for each system call that changed or synced a file.
func trace(t *testing.T, statements []string, flags ...string) []string {
	strace, log := peers.Program(t, "strace", "strace"), filepath.Join(t.TempDir(), "trace")
	if output, err := exec.Command(strace, "-o", log, "true").CombinedOutput(); err != nil {
		t.Skipf("processes may not be traced here: %s", output)
	}
	command := exec.Command(strace, slices.Concat([]string{
		"-o", log, "--follow-forks", "--decode-fds=path", "--successful-only", "--string-limit=0", "--signal=none",
		"--trace=?open,openat,mkdirat,?renameat,renameat2,?unlink,unlinkat,write,pwrite64,fsync,fdatasync",
		binary, "sql", "-c", strings.Join(statements, ";\n"),
	}, flags)...)
	command.Env = []string{"HOME=" + t.TempDir()}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	lines, err := os.ReadFile(log)
	must(t, err)
	return slices.DeleteFunc(strings.Split(string(lines), "\n"), func(line string) bool {
		return !tracedCall.MatchString(line) || strings.Contains(line, "O_CLOEXEC") && !strings.Contains(line, "O_CREAT")
	})
}

// The power may fail after any system call. A commit can survive from its first write to the catalog's log, and must
// from when it is reported or acted on.
func TestAPowerCutAtAnyMoment(t *testing.T) {
	t.Parallel()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	warehouse, log := filepath.Join(root, "new/warehouse"), filepath.Join(root, "also/new/catalog.db-wal")
	statements := slices.Clone(tablesBeforeEachWrite)
	for _, name := range []string{"insert", "merge", "update", "compact", "overwrite", "expire", "view", "replace", "drop"} {
		statements = append(statements, writes[name].sql)
	}
	disk, checked := forgetfulDisk{map[string]bool{}, map[string]bool{}}, map[string]int{}
	require := func(moment, durable string) {
		checked[moment]++
		if len(disk.losses(durable)) > 0 {
			t.Fatalf("a power cut at %s %d would damage %q", moment, checked[moment], disk.losses(durable))
		}
	}
	for _, line := range trace(t, statements, "--data="+filepath.Dir(log), "--warehouse="+warehouse) {
		match := tracedCall.FindStringSubmatch(line)
		call, descriptor, paths := match[1], match[2], []string{match[3]}
		if descriptor == "" {
			paths = nil
			for _, named := range tracedPath.FindAllStringSubmatch(line, -1) {
				paths = append(paths, named[1])
			}
		}
		switch {
		case len(paths) == 0:
			t.Fatalf("the model cannot follow %s", line)
		case call == "pwrite64" && paths[0] == log:
			require("commit", warehouse)
		case call == "write" && descriptor == "1":
			require("report", log)
		case call == "unlinkat" && strings.HasPrefix(paths[0], warehouse):
			require("removal", log)
		}
		disk.apply(call, paths)
	}
	if checked["commit"] < len(statements) || checked["report"] < len(statements) || checked["removal"] == 0 {
		t.Errorf("%d statements gave only these moments: %v", len(statements), checked)
	}
}
