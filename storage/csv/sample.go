package csv

import (
	"slices"

	"github.com/tarn-sql/tarn/storage/internal/textfile"
)

const (
	// probeRows is how many rows decide the delimiter, and where the table starts.
	probeRows = 200
	// delimiters has the comma last: in a tie it is more likely part of a value than the others are.
	delimiters = "\t;|,"
)

// sample is the first rows of a file as one dialect reads them.
type sample struct {
	textfile.Block
	file *File
	rows []sampleRow // without the blank ones
	err  error       // which ended the rows early
}

type sampleRow struct {
	record
	values   []string
	next     int
	afterGap bool
}

// extent returns the width of a row without the empty fields at its end.
func (r sampleRow) extent() int {
	extent := len(r.values)
	for extent > 0 && r.values[extent-1] == "" {
		extent--
	}
	return extent
}

// cells counts the fields that are not empty.
func (r sampleRow) cells() (count int) {
	for _, value := range r.values {
		if value != "" {
			count++
		}
	}
	return count
}

// readSample reads up to limit rows from the start of a file, which ended says is all of it.
func (f *File) readSample(head textfile.Block, ended bool, limit int) sample {
	s, d := sample{Block: head, file: f}, f.dialect
	if !ended {
		s.Block, s.err = head.Cut(d.framing())
	}
	for at, gap := 0, false; at < len(s.Text) && len(s.rows) < limit; {
		r, next, err := d.appendRecord(nil, s.Text, at)
		if err != nil {
			s.err = s.Fail(at, err)
			break
		}
		blank := d.emptyFrom(s.Text, r, 0)
		if !blank {
			row := sampleRow{record: r, values: make([]string, r.width()), next: next, afterGap: gap}
			for i := range row.values {
				row.values[i], _ = d.value(r.field(s.Text, i), new([]byte))
			}
			s.rows = append(s.rows, row)
		}
		at, gap = next, blank
	}
	return s
}

// chooseDelimiter takes the one that gives most rows the same width, and then the one that leaves least text.
func (f *File) chooseDelimiter(head textfile.Block, ended bool) {
	best, bestScore := byte(','), []int{0, 0}
	for _, delimiter := range []byte(delimiters) {
		f.dialect.delimiter = delimiter
		s := f.readSample(head, ended, probeRows)
		width, rows := usualWidth(s.rows)
		if width < 2 || delimiter == f.dialect.quote {
			continue
		}
		typed := 0
		for i := range width {
			if s.guess(s.rows[len(s.rows)-1:], i).isTyped() {
				typed++
			}
		}
		if score := []int{rows, 100 * typed / width}; slices.Compare(score, bestScore) > 0 {
			best, bestScore = delimiter, score
		}
	}
	f.dialect.delimiter = best
}

// usualWidth returns the width that most rows have, the greater in a tie, and how many have it.
func usualWidth(rows []sampleRow) (width, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		w := row.width()
		if counts[w]++; counts[w] > count || counts[w] == count && w > width {
			width, count = w, counts[w]
		}
	}
	return width, count
}

func (s sample) guess(rows []sampleRow, column int) guess {
	values := make([]string, 0, len(rows))
	for _, row := range rows {
		if column < row.width() && !s.file.spellsNull(row.values[column]) {
			values = append(values, row.values[column])
		}
	}
	return s.file.guess(values...)
}

// weighFirstRow reports whether the first of rows has text above a column of another type, and whether it has a
// value that is not text.
func (s sample) weighFirstRow(rows []sampleRow) (labels, data bool) {
	for i := range rows[0].values {
		first := s.guess(rows[:1], i)
		data = data || first.isTyped()
		labels = labels || first.isText() && s.guess(rows[1:min(len(rows), probeRows)], i).isTyped()
	}
	return labels, data
}

// titleRows counts the short rows above a header. It is 0 unless something shows that they are not part of the table.
func (s sample) titleRows() int {
	probe := s.rows[:min(len(s.rows), probeRows)]
	width, _ := usualWidth(probe)
	extent := 0
	for _, row := range probe {
		if row.width() == width {
			extent = max(extent, row.extent())
		}
	}
	count := slices.IndexFunc(probe, func(row sampleRow) bool { return row.extent() >= extent })
	if count <= 0 {
		return 0
	}
	mostCells := 0
	for _, row := range probe[:count] {
		mostCells = max(mostCells, row.cells())
		if row.width() == width && 2*row.cells() > extent {
			return 0
		}
	}
	labels, data := s.weighFirstRow(probe[count:])
	if !data && (labels || probe[count].afterGap || mostCells == 1 && extent > 2) {
		return count
	}
	return 0
}
