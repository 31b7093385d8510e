package expr

import (
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/vector"
)

const (
	// entriesPerRow is how many entries may be computed for each row met so far, in the hope of more rows.
	entriesPerRow = 8
	maxEntries    = 1 << 18
)

// perEntry runs an expression of one column once for each entry of the column's dictionary, and returns the same
// codes over the results.
type perEntry struct {
	column column
	body   node
	pace   *pace
	frame  frame
	result *vector.Vector

	entries *vector.Vector
	rows    int            // met with these entries
	results *vector.Vector // for each of the entries, once computed
	failed  bool
	// addsNulls says that some entry that is not NULL has a NULL result.
	addsNulls bool
}

func (p *perEntry) eval(f *frame) (*vector.Vector, error) {
	input := f.column(int(p.column))
	entries, codes := input.Dictionary()
	if entries == nil {
		return p.body.eval(f)
	}
	if entries != p.entries {
		p.entries, p.rows, p.results, p.failed = entries, 0, nil, false
	}
	p.rows += f.rows
	if p.results == nil && !p.failed && entries.Len() <= min(entriesPerRow*p.rows, maxEntries, p.pace.rows) {
		if err := p.compute(len(f.columns)); err != nil {
			return nil, err
		}
	}
	if p.results == nil {
		return p.body.eval(f)
	}
	p.result.BorrowDictionary(p.results, codes, p.addsNulls || input.MayHaveNulls())
	return p.result, nil
}

func (p *perEntry) compute(width int) error {
	p.frame.rows, p.frame.columns = p.entries.Len(), vector.Sized(p.frame.columns, width)
	p.frame.columns[p.column] = p.entries
	computed, err := p.body.eval(&p.frame)
	if err != nil {
		// No row need have the entry that failed, so only the rows themselves can tell.
		p.failed = true
		if sqlerr.From(err).Code == sqlerr.InternalError {
			return err
		}
		return nil
	}
	p.results, p.addsNulls = vector.New(computed.Type()), false
	p.results.AppendAll(computed)
	for entry := 0; entry < p.results.Len() && p.results.MayHaveNulls(); entry++ {
		p.addsNulls = p.addsNulls || p.results.IsNull(entry) && !p.entries.IsNull(entry)
	}
	return nil
}
