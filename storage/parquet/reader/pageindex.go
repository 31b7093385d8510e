package reader

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tarn-sql/tarn/storage/parquet/internal/decode"
	"github.com/tarn-sql/tarn/storage/prune"
)

var errPageIndex = errors.New("the page index does not fit its column")

// rowRange is some rows of a row group.
type rowRange struct{ from, to int64 }

// pageBounds are the bounds of each page of a column, from the current page on.
type pageBounds struct {
	locations []decode.PageLocation
	bounds    []prune.Bounds
}

func (g *groupScan) chunkOf(column int) *chunk {
	return &g.group.chunks[g.columns[column].leaves[0].index]
}

// indexedColumns adds the columns that a filter tests and whose pages have statistics.
func (g *groupScan) indexedColumns(filter prune.Predicate, columns []int) []int {
	if filter.Op == prune.And || filter.Op == prune.Or {
		for _, operand := range filter.Operands {
			columns = g.indexedColumns(operand, columns)
		}
		return columns
	}
	if g.columns[filter.Column].isFlat() && !slices.Contains(columns, filter.Column) {
		if indexed := g.chunkOf(filter.Column); indexed.columnIndex.size() > 0 && indexed.offsetIndex.size() > 0 {
			return append(columns, filter.Column)
		}
	}
	return columns
}

// matchingRows returns the rows of a piece whose pages may match the filter.
func (g *groupScan) matchingRows(source *source, piece rowRange) (ranges []rowRange, err error) {
	g.pruneOnce.Do(func() { g.matching, g.pruneErr = g.prunePages(source) })
	for _, rows := range g.matching {
		if from, to := max(rows.from, piece.from), min(rows.to, piece.to); from < to {
			ranges = append(ranges, rowRange{from, to})
		}
	}
	return ranges, g.pruneErr
}

// prunePages tests the filter on each stretch of rows in which no filtered column turns a page.
func (g *groupScan) prunePages(source *source) (matching []rowRange, err error) {
	indexed := g.indexedColumns(g.request.Filter, nil)
	if len(indexed) == 0 {
		return []rowRange{{0, g.group.rows}}, nil
	}
	current, pages := make([]prune.Bounds, len(g.columns)), make([]pageBounds, len(indexed))
	for i, column := range g.columns {
		current[i] = column.bounds(g.group)
	}
	for i, column := range indexed {
		if pages[i], err = g.readPageBounds(source, column); err != nil {
			return nil, describe(err, g.path, g.columns[column].name)
		}
	}
	for from, to := int64(0), int64(0); from < g.group.rows; from = to {
		to = g.group.rows
		for i, column := range indexed {
			p := &pages[i]
			for len(p.locations) > 1 && p.locations[1].FirstRow <= from {
				p.locations, p.bounds = p.locations[1:], p.bounds[1:]
			}
			current[column] = p.bounds[0]
			if len(p.locations) > 1 {
				to = min(to, p.locations[1].FirstRow)
			}
		}
		switch last := len(matching) - 1; {
		case !g.request.Filter.MayMatch(func(column int) prune.Bounds { return current[column] }):
		case last >= 0 && matching[last].to == from:
			matching[last].to = to
		default:
			matching = append(matching, rowRange{from, to})
		}
	}
	return matching, nil
}

func (g *groupScan) readPageBounds(source *source, column int) (pageBounds, error) {
	indexed, leaf, window := g.chunkOf(column), g.columns[column].leaves[0], source.newWindow()
	defer window.release()
	locations, err := readLocations(&window, indexed)
	if err != nil {
		return pageBounds{}, err
	}
	encoded, err := window.read(indexed.columnIndex, indexed.columnIndex.end)
	if err != nil {
		return pageBounds{}, err
	}
	statistics, err := decode.ParseColumnIndex(encoded, len(locations))
	pages := pageBounds{locations, make([]prune.Bounds, len(statistics))}
	for i, page := range statistics {
		if !leaf.hasOrderedBounds() {
			page.Min, page.Max = nil, nil
		}
		// Some writers mark a page as NULL when they only have no bounds for it, so its count of NULLs must agree.
		end := g.group.rows
		if i+1 < len(locations) {
			end = locations[i+1].FirstRow
		}
		if page.AllNulls && page.Nulls != end-locations[i].FirstRow {
			page = decode.Statistics{Nulls: -1, NaNs: -1}
		}
		pages.bounds[i] = leaf.conversion.bounds(page)
	}
	return pages, err
}

func readLocations(w *window, c *chunk) ([]decode.PageLocation, error) {
	encoded, err := w.read(c.offsetIndex, c.offsetIndex.end)
	if err != nil {
		return nil, err
	}
	pages, err := decode.ParseOffsetIndex(encoded)
	if err == nil && (len(pages) == 0 || pages[0].Offset < c.start || pages[len(pages)-1].Offset >= c.end) {
		err = errPageIndex
	}
	return pages, err
}

// pageOf returns the last page that starts no later than the given row.
func pageOf(pages []decode.PageLocation, row int64) decode.PageLocation {
	after, _ := slices.BinarySearchFunc(pages, row+1, func(page decode.PageLocation, row int64) int {
		return cmp.Compare(page.FirstRow, row)
	})
	return pages[after-1]
}
