package spill

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/vector"
)

var columns = []types.Type{types.BigInt, types.Text}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func randomBatch(random *rand.Rand) *vector.Batch {
	batch := vector.NewBatch(columns)
	for batch.Rows = 0; batch.Rows < 200; batch.Rows++ {
		vector.Append(batch.Columns[0], random.Int64())
		if length := random.IntN(100); length < 10 {
			batch.Columns[1].AppendNull()
		} else {
			batch.Columns[1].AppendAll(vector.Of(types.Text, types.NewText(strings.Repeat("x", length))))
		}
	}
	return batch
}

func show(batch *vector.Batch, row int) string {
	return fmt.Sprint(batch.Columns[0].Value(row), batch.Columns[1].Value(row))
}

func TestRowsComeBackInOrderWhereverTheyWereKept(t *testing.T) {
	for name, c := range map[string]struct {
		budget     int64
		forcedRows int
		spills     bool
	}{"ample": {64 << 20, 0, false}, "short": {256 << 10, 0, true}, "forced": {64 << 20, 7, true}} {
		t.Run(name, func(t *testing.T) {
			area := &Area{Folder: t.TempDir(), WorkBytes: c.budget / 5, ForcedRows: c.forcedRows}
			defer area.Close()
			budget, random := mem.NewBudget(c.budget), rand.New(rand.NewPCG(1, 2))
			keeper, want := area.NewKeeper(budget.NewAccount(), columns, 3, "a test"), make([][]string, 3)
			for range 100 {
				batch, part, rows := randomBatch(random), random.IntN(3), []uint32{}
				for _, row := range random.Perm(batch.Rows)[:random.IntN(batch.Rows)] {
					rows, want[part] = append(rows, uint32(row)), append(want[part], show(batch, row))
				}
				must(t, keeper.Add(part, batch, rows))
			}
			sets, err := Gather([]*Keeper{keeper}, 3)
			must(t, err)
			for part, set := range sets {
				var got []string
				must(t, (&Reader{Columns: columns}).Each(t.Context(), set.Chunks(), func(batch *vector.Batch) error {
					for row := range batch.Rows {
						got = append(got, show(batch, row))
					}
					return nil
				}))
				if !slices.Equal(got, want[part]) || set.Count() != len(got) || set.Resident() == c.spills {
					t.Errorf("part %d has %d rows for %d; resident: %t", part, len(got), len(want[part]), set.Resident())
				}
				set.Release()
			}
			if named, _ := os.ReadDir(area.Folder); len(named) > 0 || budget.Used() > 0 {
				t.Errorf("left %v and %d bytes", named, budget.Used())
			}
		})
	}
}

func TestReleasedRoomIsUsedAgain(t *testing.T) {
	area := &Area{Folder: t.TempDir(), ForcedRows: 50}
	defer area.Close()
	keeper, batch := area.NewKeeper(mem.NewBudget(1<<20).NewAccount(), columns, 1, "a test"), randomBatch(rand.New(rand.NewPCG(1, 2)))
	for range 20 {
		must(t, keeper.AddAll(batch))
		keeper.Part(0).Release()
	}
	info, err := area.file.Stat()
	must(t, err)
	if info.Size() > area.Written()/10 {
		t.Errorf("the file has %d bytes, after %d were written", info.Size(), area.Written())
	}
}

func TestAFullDiskIsNamed(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_RDWR, 0)
	if err != nil {
		t.Skip(err)
	}
	defer func() { _ = full.Close() }()
	if _, err := (&Area{file: full}).write([]byte("row")); !sqlerr.Is(err, sqlerr.DiskFull) {
		t.Errorf("got %v", err)
	}
}

func TestSweepRemovesOnlySpillFiles(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"1.spill", "notes.txt"} {
		must(t, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
	}
	Sweep(folder)
	if left, _ := os.ReadDir(folder); len(left) != 1 || left[0].Name() != "notes.txt" {
		t.Errorf("left %v", left)
	}
}
