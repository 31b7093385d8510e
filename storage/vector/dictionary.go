package vector

import "github.com/tarn-sql/tarn/sql/types"

// Dictionary returns the entries and each row's code, or nil and nil if v is flat.
func (v *Vector) Dictionary() (entries *Vector, codes []uint32) { return v.entries, v.codes }

// IsFlat reports whether v holds a value for each row.
func (v *Vector) IsFlat() bool { return v.entries == nil }

// IsConstant reports whether v is a dictionary of one entry.
func (v *Vector) IsConstant() bool { return v.entries != nil && v.entries.length == 1 }

// SetDictionary makes v a dictionary of n rows, and returns their codes for the caller to fill.
// entries is flat and must never change again. nullable may be false only if no code will name a NULL entry.
func (v *Vector) SetDictionary(entries *Vector, n int, nullable bool) []uint32 {
	v.ownCodes = Sized(v.ownCodes, n)
	v.BorrowDictionary(entries, v.ownCodes, nullable)
	return v.ownCodes
}

// BorrowDictionary is SetDictionary with codes that stay the caller's, and that v does not change.
func (v *Vector) BorrowDictionary(entries *Vector, codes []uint32, nullable bool) {
	v.Reset()
	v.entries, v.codes, v.length = entries, codes, len(codes)
	v.nullable = nullable && entries.MayHaveNulls()
}

// SetConstant makes v n times the one row of entry, which is flat and must never change again.
func (v *Vector) SetConstant(entry *Vector, n int) { v.BorrowDictionary(entry, Zeros(n), true) }

// Flat returns v if it is flat, and otherwise scratch, filled with v's values.
func (v *Vector) Flat(scratch *Vector) *Vector {
	if v.entries == nil {
		return v
	}
	scratch.Reset()
	scratch.AppendAll(v)
	return scratch
}

// Locate returns the flat vector, and the row in it, that holds a row of v.
func (v *Vector) Locate(row int) (*Vector, int) {
	if v.entries != nil {
		return v.entries, int(v.codes[row])
	}
	return v, row
}

// ViewHead makes v show the first n rows of source, which is flat and has no NULLs. v must not be changed after.
func (v *Vector) ViewHead(source *Vector, n int) {
	*v = *source
	v.length = n
	if v.offsets != nil {
		v.offsets = v.offsets[:n+1]
	}
	if v.layout == types.LayoutBytes {
		v.bytes = v.bytes[:v.offsets[n]]
	}
}
