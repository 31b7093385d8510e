package reader

import (
	"cmp"
	"slices"

	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/parquet/internal/decode"
	"github.com/tarn-sql/tarn/storage/vector"
)

// flatReader reads a column that has one value or NULL for each row.
type flatReader struct {
	pages  pageReader
	values *valueReader
	out    *vector.Vector

	pageStart, pageEnd int64 // rows
	pageHasNulls       bool
	pageValid          decode.Bits
	pageMemory         *mem.Reservation
	at                 int // the row of the page at which values stands

	valid decode.Bits // of the batch
	picks []uint32
}

func newFlatReader(s *source, g *groupScan, plan *columnPlan) *flatReader {
	leaf, out := plan.leaves[0], vector.New(plan.typ)
	return &flatReader{
		pages:      newPageReader(s, leaf.leaf, &g.group.chunks[leaf.index]),
		values:     newValueReader(s, g, leaf.conversion, out),
		out:        out,
		pageMemory: s.memory.NewReservation("Parquet pages"),
	}
}

func (r *flatReader) release() {
	r.pages.release()
	r.values.transcoder.release()
	r.pageMemory.Release()
}

func (r *flatReader) read(start int64, selected vector.Selection) (*vector.Vector, error) {
	r.out.Reset()
	r.valid.Reset(len(selected))
	for len(selected) > 0 {
		first := start + int64(selected[0])
		if first >= r.pageEnd {
			if err := r.turnTo(first); err != nil {
				return nil, err
			}
		}
		count := len(selected)
		if start+int64(selected[count-1]) >= r.pageEnd {
			count, _ = slices.BinarySearch(selected, uint32(r.pageEnd-start))
		}
		if err := r.readInPage(int(start-r.pageStart), selected[:count]); err != nil {
			return nil, err
		}
		selected = selected[count:]
	}
	return r.out, r.values.finish(&r.valid, true)
}

// turnTo loads the page of a later row, and passes those before it by their headers alone.
func (r *flatReader) turnTo(row int64) (err error) {
	if row > r.pageEnd {
		if r.pageEnd, err = r.pages.jumpTowards(row, r.pageEnd); err != nil {
			return err
		}
	}
	for row >= r.pageEnd {
		if found, err := r.pages.advance(); !found {
			return cmp.Or(err, errValueCount)
		}
		r.pageStart, r.pageEnd = r.pageEnd, r.pageEnd+int64(r.pages.header.Values)
	}
	return r.loadPage()
}

// skipTo moves to a later row of the current page.
func (r *flatReader) skipTo(to int) error {
	skipped := to - r.at
	if r.pageHasNulls {
		skipped = r.pageValid.Count(r.at, to)
	}
	r.at = to
	return r.values.skip(skipped)
}

func (r *flatReader) loadPage() error {
	page, err := r.pages.load()
	if err != nil {
		return err
	}
	rows := r.pages.header.Values
	count := rows
	if r.pages.leaf.defined > 0 && !page.definitions.Repeats(1, rows) {
		if err := r.pageMemory.Resize(int64(rows / 8)); err != nil {
			return err
		}
		r.pageValid.Reset(rows)
		if err := page.definitions.ReadBits(&r.pageValid, rows); err != nil {
			return err
		}
		count = r.pageValid.Count(0, rows)
	}
	r.at, r.pageHasNulls = 0, count < rows
	return r.values.open(&r.pages, page.values, count)
}

// readInPage reads rows of a batch that starts at the given row of the current page, which may be negative.
func (r *flatReader) readInPage(start int, rows vector.Selection) error {
	// A selection that is read from the start of its batch serves as it is for picking.
	const nearStart = 64
	origin := rows[0]
	if origin < nearStart && start >= r.at {
		origin = 0
	}
	if err := r.skipTo(start + int(origin)); err != nil {
		return err
	}
	from, span := r.at, int(rows[len(rows)-1]-origin)+1
	r.at += span
	count := span
	if r.pageHasNulls {
		count = r.pageValid.Count(from, r.at)
	}
	switch {
	case count == span:
		r.valid.AppendRun(true, len(rows))
		if len(rows) == span {
			return r.values.read(span)
		}
		return r.values.pick(r.distances(origin, rows))
	case len(rows) == span:
		r.valid.AppendRange(&r.pageValid, from, r.at)
		return r.values.read(count)
	}
	distances := r.distances(origin, rows)
	r.picks = r.valid.AppendRows(&r.pageValid, from, distances, r.picks)
	if err := r.values.pick(r.picks); err != nil {
		return err
	}
	if len(r.picks) > 0 {
		count -= int(r.picks[len(r.picks)-1]) + 1
	}
	return r.values.skip(count)
}

func (r *flatReader) distances(origin uint32, rows vector.Selection) []uint32 {
	if origin == 0 {
		return rows
	}
	distances := vector.Sized(r.picks, len(rows))
	for i, row := range rows {
		distances[i] = row - origin
	}
	r.picks = distances
	return distances
}
