// Package spill keeps rows for a statement: in memory while some can be spared, and otherwise in a temporary file.
package spill

import (
	"math/bits"
	"os"
	"path/filepath"
	"sync"

	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// Area is one statement's temporary file, made when it is first needed. It is safe for concurrent use.
type Area struct {
	Folder string
	// WorkBytes is the most that one worker should hold at a time to sort, group or join it.
	WorkBytes int64
	// ForcedRows, if set, sends all rows to disk and has them worked on so many at a time. It is for tests.
	ForcedRows int

	mutex   sync.Mutex
	file    *os.File
	end     int64
	written int64
	free    map[int64][]int64 // the offsets of released extents, by their capacity
}

// extent is a range of the file.
type extent struct{ offset, size int64 }

// capacity rounds the size up by at most an eighth, so that released extents fit later ones.
func (e extent) capacity() int64 {
	step := int64(1) << max(bits.Len64(uint64(e.size))-4, 0)
	return (e.size + step - 1) &^ (step - 1)
}

const filePattern = "*.spill"

// Sweep removes the files that a crash left in a folder. A file in use is nameless by then, or cannot be removed.
func Sweep(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if ours, _ := filepath.Match(filePattern, entry.Name()); ours {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// Pieces returns into how many pieces to divide rows whose work takes so many bytes.
func (a *Area) Pieces(rows int, bytes int64) int {
	if a.ForcedRows > 0 {
		return (rows + a.ForcedRows - 1) / a.ForcedRows
	}
	return min(int((bytes+a.WorkBytes-1)/a.WorkBytes), rows)
}

// Allowance is what may be kept in memory even when none can be spared, since less would make tiny writes.
func (a *Area) Allowance() int64 {
	if a.ForcedRows > 0 {
		return 0
	}
	return a.WorkBytes / 4
}

// Written returns the bytes that went to disk.
func (a *Area) Written() int64 {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.written
}

func (a *Area) write(data []byte) (extent, error) {
	at, err := a.allocate(int64(len(data)))
	if err == nil {
		_, err = a.file.WriteAt(data, at.offset)
	}
	return at, failure(err)
}

func (a *Area) allocate(size int64) (at extent, err error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.file == nil {
		if err := os.MkdirAll(a.Folder, 0o700); err != nil {
			return at, err
		}
		if a.file, err = os.CreateTemp(a.Folder, filePattern); err != nil {
			return at, err
		}
		// Without a name the file cannot outlive the process. Windows refuses this, and leaves it to Close and Sweep.
		_ = os.Remove(a.file.Name())
		a.free = map[int64][]int64{}
	}
	at.size, a.written = size, a.written+size
	if free := a.free[at.capacity()]; len(free) > 0 {
		at.offset, a.free[at.capacity()] = free[len(free)-1], free[:len(free)-1]
	} else {
		at.offset, a.end = a.end, a.end+at.capacity()
	}
	return at, nil
}

func (a *Area) read(at extent, into []byte) error {
	_, err := a.file.ReadAt(into, at.offset)
	return failure(err)
}

func (a *Area) release(at extent) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.free[at.capacity()] = append(a.free[at.capacity()], at.offset)
}

// Close gives the disk space back.
func (a *Area) Close() {
	if a.file != nil {
		_, _ = a.file.Close(), os.Remove(a.file.Name()) // nothing in it is needed any more
	}
}

func failure(err error) error {
	if err == nil {
		return nil
	}
	code := sqlerr.IOError
	if sqlerr.From(err).Code == sqlerr.DiskFull {
		code = sqlerr.DiskFull
	}
	return sqlerr.New(code, "could not keep on disk the rows that do not fit in memory: %w", err).
		WithHint("Make room in the data folder, or raise --memory-limit.")
}
