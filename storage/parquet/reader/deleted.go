package reader

import (
	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/tarn-sql/tarn/storage/vector"
)

// deletedRows walks forwards through the deleted positions of one split.
type deletedRows struct {
	rest   roaring64.ManyIntIterable64
	ahead  []uint64 // taken from rest, and not yet passed
	buffer [512]uint64
	live   vector.Selection
}

// newDeletedRows copies the range [from, to), since the iterator that is quick cannot seek.
func newDeletedRows(deleted *roaring64.Bitmap, from, to int64) *deletedRows {
	split := roaring64.New()
	split.AddRange(uint64(from), uint64(to))
	return &deletedRows{rest: roaring64.And(deleted, split).ManyIterator()}
}

// survivors selects the rows that are not deleted of the batch that starts at the position first.
func (d *deletedRows) survivors(first int64, rows int) vector.Selection {
	all, from := vector.Identity(rows), int64(0)
	live := vector.Sized(d.live, rows)[:0]
	for len(d.ahead) > 0 || d.refill() {
		row := int64(d.ahead[0]) - first
		if row >= int64(rows) {
			break
		}
		d.ahead = d.ahead[1:]
		if row >= 0 { // a filter may have skipped pages
			live, from = append(live, all[from:row]...), row+1
		}
	}
	d.live = live
	if from == 0 {
		return all
	}
	return append(live, all[from:]...)
}

func (d *deletedRows) refill() bool {
	d.ahead = d.buffer[:d.rest.NextMany(d.buffer[:])]
	return len(d.ahead) > 0
}
