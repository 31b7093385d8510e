package engine

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tarn-sql/tarn/server/internal/pgcatalog"
	"github.com/tarn-sql/tarn/server/internal/setting"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/objstore"
	"github.com/tarn-sql/tarn/storage/scan"
)

func (e *Engine) defaultSettings(client Client) setting.Values {
	configured := map[string]string{
		"dialect": e.config.Dialect.String(), "tarn.workers": strconv.Itoa(e.workers()),
		"session_authorization": client.User, "is_superuser": setting.OnOff(client.Administrator),
	}
	if e.trino != nil {
		configured["engine"] = setting.AutoEngine
		configured["trino_threshold"] = cmp.Or(e.config.TrinoThreshold, setting.DefaultTrinoThreshold)
	}
	if len(e.config.Files) > 0 {
		configured["file_search_path"] = objstore.Canonical(e.config.Files[0])
	}
	return setting.Defaults(configured, e.trino != nil)
}

// Configure changes a setting before any statement has run. RESET returns to this value.
func (s *Session) Configure(name, value string) error {
	found, err := setting.Find(name)
	if err != nil {
		return err
	}
	s.defaults, err = s.defaults.With(found, value)
	s.settings = s.defaults
	s.publish()
	return err
}

// Reported returns the settings that a client must be told of, or nil if none was set since the last call.
func (s *Session) Reported() map[string]string {
	if s.reported == s.settings.Revision {
		return nil
	}
	s.reported = s.settings.Revision
	reported := map[string]string{}
	for _, declared := range setting.All {
		if declared.Reported {
			reported[declared.Name] = s.settings.Shown(declared)
		}
	}
	return reported
}

// changeSetting sets a setting, for the session or with local until the transaction ends.
func (st *statement) changeSetting(name, value string, local bool) error {
	s := st.session
	found, err := setting.Find(name)
	if err != nil {
		return err
	}
	if _, hidden := st.transaction.local[found]; !local {
		delete(st.transaction.local, found)
	} else if !hidden {
		st.transaction.local[found] = s.settings.Shown(found)
	}
	s.settings, err = s.settings.With(found, value)
	return err
}

func (st *statement) set(syntax *ast.Set) action {
	return sessionOnly("SET", func() error {
		if syntax.Values == nil {
			return st.restore(syntax.Name, syntax.Local)
		}
		return st.changeSetting(syntax.Name, strings.Join(syntax.Values, ", "), syntax.Local)
	})
}

func (st *statement) restore(name string, local bool) error {
	found, err := setting.Find(name)
	if err != nil {
		return err
	}
	return st.changeSetting(name, st.session.defaults.Shown(found), local)
}

func (st *statement) reset(syntax *ast.Reset) action {
	return sessionOnly("RESET", func() error {
		if syntax.Name != "" {
			return st.restore(syntax.Name, false)
		}
		st.resetAll()
		return nil
	})
}

func (st *statement) resetAll() {
	st.session.settings = st.session.defaults
	clear(st.transaction.local)
}

func (st *statement) use(syntax *ast.Use) action {
	return command("USE", func() error {
		if len(syntax.Name) == 1 && st.isCatalog(syntax.Name[0]) {
			return nil
		}
		schema := st.schemaName(syntax.Name)
		if _, err := st.transaction.SchemaProperties(st.ctx, schema); err != nil && schema != pgcatalog.InformationSchema {
			return sqlerr.From(err).At(syntax.Name[0].Pos)
		}
		return st.changeSetting("search_path", schema, false)
	})
}

// shown returns a setting's value as SHOW prints it.
func (st *statement) shown(s *setting.Setting) string {
	if s == setting.TransactionReadOnly {
		return setting.OnOff(st.transaction.readOnly || st.session.client.ReadOnly)
	}
	return st.settings.Shown(s)
}

func (st *statement) show(name string) (string, error) {
	found, err := setting.Find(name)
	if err != nil {
		return "", err
	}
	return st.shown(found), nil
}

func (st *statement) showSetting(syntax *ast.ShowSetting) (action, error) {
	if syntax.Name == "" {
		all := scan.NewListing("settings", textColumns("name", "setting", "description")...)
		for _, declared := range setting.All {
			all.Add(types.NewText(declared.Name), types.NewText(st.shown(declared)), types.NewText(declared.Description))
		}
		return st.listing("SHOW", all), nil
	}
	found, err := setting.Find(syntax.Name)
	if err != nil {
		return action{}, err
	}
	one := scan.NewListing("setting", textColumns(found.Name)...)
	one.Add(types.NewText(st.shown(found)))
	return st.listing("SHOW", one), nil
}

func textColumns(names ...string) []types.Field {
	columns := make([]types.Field, len(names))
	for i, name := range names {
		columns[i] = types.Field{Name: name, Type: types.Text}
	}
	return columns
}
