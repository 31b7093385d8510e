package tabletest

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/scan"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

// Request asks for the named columns, in batches small enough to show mistakes at their edges.
func Request(source scan.Source, names string) scan.Request {
	request := scan.Request{BatchRows: 3, Workers: 1, Memory: mem.NewBudget(1 << 30).NewAccount()}
	for name := range strings.FieldsSeq(names) {
		request.Columns = append(request.Columns, types.FindField(source.Columns(), name))
	}
	return request
}

// Expect checks a source's rows in the named columns, and their order.
func Expect(t *testing.T, source scan.Source, names string, want ...string) {
	t.Helper()
	got, err := Read(t.Context(), source, Request(source, names))
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%s of %s: got %q, error %v; want %q", names, source.Name(), got, err, want)
	}
}

// Read returns each row as its cells with | between them. It halves the splits that can be divided.
func Read(ctx context.Context, source scan.Source, request scan.Request) (rows []string, err error) {
	splits, err := source.Splits(ctx, request)
	if err != nil {
		return nil, err
	}
	var halves []scan.Split
	for _, split := range splits {
		halves = append(halves, scan.Divide(split, 2)...)
	}
	for _, split := range halves {
		read, err := ReadSplit(ctx, split, len(request.Columns))
		if err != nil {
			return nil, err
		}
		rows = append(rows, read...)
	}
	return rows, nil
}

// ReadSplit is Read for one split.
func ReadSplit(ctx context.Context, split scan.Split, columns int) (rows []string, err error) {
	cursor, err := split.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	for {
		count, live, err := cursor.Next()
		if count == 0 || err != nil {
			return rows, err
		}
		cells := make([][]string, len(live))
		for i := 0; i < columns && len(live) > 0; i++ {
			column, err := cursor.Column(i, live)
			if err != nil {
				return nil, err
			}
			for row := range cells {
				cells[row] = append(cells[row], cell(column, row))
			}
		}
		for _, row := range cells {
			rows = append(rows, strings.Join(row, "|"))
		}
	}
}

func cell(column *vector.Vector, row int) string {
	if column.IsNull(row) {
		return "NULL"
	}
	column, row = column.Locate(row)
	return string(textual.Formatter(column.Type(), nil)(nil, column, row))
}
