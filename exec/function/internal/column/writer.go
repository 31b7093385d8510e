package column

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/vector"
)

// CheckRoom refuses to let the next row of out, a vector of bytes, grow to the given length if it may not.
func CheckRoom(out *vector.Vector, length int) error {
	if length <= vector.MaxValueBytes && len(out.Buffer())+length > vector.MaxBatchBytes {
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "a batch of values takes more than %d bytes", vector.MaxBatchBytes)
	}
	return CheckLength(length)
}

// CheckLength refuses a value of the given length if that is too long.
func CheckLength(length int) error {
	if length > vector.MaxValueBytes {
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "a value would take more than %d bytes", vector.MaxValueBytes)
	}
	return nil
}

// Writer builds the rows of a vector of bytes piece by piece. It takes no piece that would pass a limit, and its kernel
// then fails, so the code between need not check.
type Writer struct {
	out    *vector.Vector
	buffer []byte
	null   bool
	err    error
}

// Row returns what has been written of the current row.
func (w *Writer) Row() []byte { return w.buffer[len(w.out.Buffer()):] }

// Fits reports whether the row may grow by the given bytes, and fails it if not.
func (w *Writer) Fits(bytes int) bool {
	if w.err == nil {
		w.err = CheckRoom(w.out, len(w.buffer)-len(w.out.Buffer())+bytes)
	}
	return w.err == nil
}

// Text adds a piece to the row.
func (w *Writer) Text(piece string) {
	if w.Fits(len(piece)) {
		w.buffer = append(w.buffer, piece...)
	}
}

// Repeat adds a piece to the row as many times as count says.
func (w *Writer) Repeat(piece string, count int64) {
	if piece == "" || count <= 0 || !w.Fits(len(piece)*int(min(count, vector.MaxValueBytes+1))) {
		return
	}
	start, total := len(w.buffer), len(piece)*int(count)
	w.buffer = append(slices.Grow(w.buffer, total), piece...)
	for done := len(piece); done < total; done = len(w.buffer) - start {
		w.buffer = append(w.buffer, w.buffer[start:start+min(done, total-done)]...)
	}
}

// Append adds to the row what a function in the style of append does, which is about the given bytes.
func (w *Writer) Append(bytes int, add func(buffer []byte) []byte) {
	if w.Fits(bytes) {
		w.buffer = add(w.buffer)
		w.Fits(0)
	}
}

// Rune adds a character to the row.
func (w *Writer) Rune(r rune) {
	if w.Fits(utf8.RuneLen(r)) {
		w.buffer = utf8.AppendRune(w.buffer, r)
	}
}

// Fail makes the kernel return err, unless an earlier error comes first.
func (w *Writer) Fail(err error) { w.err = cmp.Or(w.err, err) }

// Null makes the row NULL.
func (w *Writer) Null() { w.null = true }

func (w *Writer) end() error {
	switch {
	case w.err != nil:
		return w.err
	case w.null:
		w.out.AppendNull()
		w.buffer, w.null = w.buffer[:len(w.out.Buffer())], false
	default:
		w.out.EndBytes(w.buffer)
	}
	return nil
}

// Bytes is Text for a slice.
func (w *Writer) Bytes(piece []byte) {
	if w.Fits(len(piece)) {
		w.buffer = append(w.buffer, piece...)
	}
}
