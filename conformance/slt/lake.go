package slt

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tarn-sql/tarn/server/engine"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

const (
	scratchVariable = "$SCRATCH"
	// patience is how long a record may run before it counts as one that never ends.
	patience = time.Minute
)

// Configuration is a way to run tarn that must not change an answer.
type Configuration struct {
	Name string
	// Settings is SQL that each session starts with.
	Settings string
	// Engine, if set, changes how the engine is opened.
	Engine func(*engine.Config)
}

// Configurations lists the ways in which every file is run.
var Configurations = []Configuration{
	{Name: "default"},
	{Name: "tiny_batches", Settings: "SET tarn.batch_rows = 2; SET tarn.workers = 1"},
	{Name: "many_workers", Settings: "SET tarn.batch_rows = 3; SET tarn.workers = 5"},
	{Name: "rules_off", Settings: "SET tarn.disabled_rules = 'all'"},
	{Name: "forced_spill", Settings: "SET tarn.force_spill = on; SET tarn.batch_rows = 2; SET tarn.workers = 2"},
}

// Lake is an engine on an empty lake, with a scratch folder.
type Lake struct {
	Scratch  string
	t        testing.TB
	ctx      context.Context // which a fuzz target cannot ask t for
	settings string
	engine   *engine.Engine
	sessions map[string]*engine.Session
}

// Open returns a lake that lasts until the test ends, and then must have no memory reserved.
func Open(t testing.TB, c Configuration) *Lake {
	t.Helper()
	scratch, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	config := engine.Config{DataDir: t.TempDir(), Files: []string{scratch}, MemoryLimit: 1 << 30, Threads: 2}
	if c.Engine != nil {
		c.Engine(&config)
	}
	l := &Lake{Scratch: scratch, t: t, ctx: t.Context(), settings: c.Settings, sessions: map[string]*engine.Session{}}
	if l.engine, err = engine.Open(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.close)
	return l
}

func (l *Lake) close() {
	for _, session := range l.sessions {
		session.Close()
	}
	if reserved := l.engine.MemoryInUse(); reserved != 0 {
		l.t.Errorf("%d bytes are still reserved", reserved)
	}
	if err := l.engine.Close(); err != nil {
		l.t.Error(err)
	}
}

// Run runs SQL in the session of the given name.
func (l *Lake) Run(session, sql string) Result {
	if l.sessions[session] == nil {
		l.sessions[session] = l.engine.NewSession("tester", func(*sqlerr.Error) {})
		if err := l.Run(session, l.settings).Err; err != nil {
			l.t.Fatalf("%s: %v", l.settings, err)
		}
	}
	out := &collector{session: l.sessions[session], scratch: l.Scratch}
	ctx, cancel := context.WithTimeout(l.ctx, patience)
	defer cancel()
	if err := out.session.Run(ctx, strings.ReplaceAll(sql, scratchVariable, l.Scratch), out); err != nil {
		failure := sqlerr.From(err)
		for _, text := range []*string{&failure.Message, &failure.Detail, &failure.Hint} {
			*text = strings.ReplaceAll(*text, l.Scratch, scratchVariable)
		}
		return Result{Err: failure}
	}
	return out.last
}

// collector is the engine.Output that makes a Result.
type collector struct {
	session       *engine.Session
	scratch       string
	formats       []textual.Format
	current, last Result
}

func (c *collector) Columns(fields []types.Field) error {
	c.formats = nil
	for _, field := range fields {
		c.current.Names = append(c.current.Names, field.Name)
		c.formats = append(c.formats, textual.Formatter(field.Type, c.session.Zone()))
	}
	return nil
}

func (c *collector) Rows(batch *vector.Batch) error {
	for row := range batch.Rows {
		cells := make([]string, len(c.formats))
		for i, format := range c.formats {
			cells[i] = Null
			if !batch.Columns[i].IsNull(row) {
				flat, at := batch.Columns[i].Locate(row)
				cells[i] = Cell(strings.ReplaceAll(string(format(nil, flat, at)), c.scratch, scratchVariable))
			}
		}
		c.current.Rows = append(c.current.Rows, cells)
	}
	return nil
}

func (c *collector) Complete(tag string) error {
	c.current.Tag = tag
	c.last, c.current = c.current, Result{}
	return nil
}
