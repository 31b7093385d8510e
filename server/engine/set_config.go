package engine

import (
	"sync"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/server/internal/pgcatalog"
	"github.com/tarn-sql/tarn/server/internal/setting"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

// settingsTable is pg_settings. Values are as SHOW prints them, each with its own unit.
func (st *statement) settingsTable() pgcatalog.Content {
	now, defaults := st.settings, st.session.defaults
	column := func(text func(*setting.Setting) string) func(*setting.Setting) types.Value {
		return func(s *setting.Setting) types.Value { return types.NewText(text(s)) }
	}
	return pgcatalog.Table[*setting.Setting]{Rows: pgcatalog.Given(setting.All...), Columns: pgcatalog.Columns[*setting.Setting]{
		"name":       column(func(s *setting.Setting) string { return s.Name }),
		"setting":    column(st.shown),
		"short_desc": column(func(s *setting.Setting) string { return s.Description }),
		"boot_val":   column(func(s *setting.Setting) string { return s.Initial }),
		"reset_val":  column(defaults.Shown),
		"vartype":    column((*setting.Setting).Type),
		"context": column(func(s *setting.Setting) string {
			if !s.Changeable() {
				return "internal"
			}
			return "user"
		}),
		"source": column(func(s *setting.Setting) string {
			if now.Shown(s) != defaults.Shown(s) {
				return "session"
			}
			return "default"
		}),
		"category":        pgcatalog.Always[*setting.Setting](types.NewText("Client Connection Defaults")),
		"pending_restart": pgcatalog.Always[*setting.Setting](types.NewBool(false)),
	}}
}

// configChanges has the last value that a statement's calls of set_config gave each setting.
type configChanges struct {
	mu     sync.Mutex
	values map[*setting.Setting]configChange
}

type configChange struct {
	value string
	local bool
}

var setConfig = function.Function{
	Name: "set_config", Usage: "set_config(name, value, local)", Volatile: true,
	Description: "SET or SET LOCAL, which takes effect when the statement ends. Gives the new value.",
	Example:     "set_config('application_name', 'report', true)", Gives: "report",
	Overloads: []function.Overload{{
		Signature: function.Takes(types.Text, types.Text, types.Text, types.Boolean),
		Kernel: func(call function.Call) (function.Kernel, error) {
			return call.Session.Host.(*statement).setConfig, nil
		},
	}},
}

func (st *statement) setConfig(args []*vector.Vector, rows int, out *vector.Vector) error {
	st.configured.mu.Lock()
	defer st.configured.mu.Unlock()
	if st.configured.values == nil {
		st.configured.values = map[*setting.Setting]configChange{}
	}
	for row := range rows {
		found, err := setting.Find(args[0].Text(row))
		if err != nil {
			return err
		}
		value := args[1].Value(row).Text()
		changed, err := st.settings.With(found, value)
		if err != nil {
			return err
		}
		st.configured.values[found] = configChange{value: value, local: args[2].Value(row).Bool()}
		out.AppendText(changed.Shown(found))
	}
	return nil
}

func (st *statement) applySetConfig() error {
	for changed, to := range st.configured.values {
		if err := st.changeSetting(changed.Name, to.value, to.local); err != nil {
			return err
		}
	}
	return nil
}
