// Package setting declares what SET can change, checks each value, and holds a session's values.
// It knows no session: the engine decides when a change begins and ends.
package setting

import (
	"maps"
	"time"

	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// Values is the value of every setting: as SHOW prints it, and typed for those that the engine acts on.
type Values struct {
	shown map[*Setting]string
	// Revision is a new pointer after each change.
	Revision *int

	Application      string
	ProgressInterval time.Duration
	Zone             *time.Location
	Dialect          dialect.Dialect
	SearchPath       []string
	FileSearchPath   string
	StatementTimeout time.Duration
	ReadOnly         bool
	Quiet            bool
	DynamicOverwrite bool
	BatchRows        int
	Workers          int
	ForceSpill       bool
	DisabledRules    []string
	Routing          Routing
}

// Defaults returns the initial settings, or those that are configured by name, which must be valid.
func Defaults(configured map[string]string, hasTrino bool) Values {
	s := Values{shown: map[*Setting]string{}, Revision: new(int), Routing: Routing{Available: hasTrino}}
	for _, declared := range All {
		value, ok := configured[declared.Name]
		if !ok {
			value = declared.Initial
		}
		s.shown[declared] = value
		if declared.accept != nil {
			_, _ = declared.accept(&s, value)
		}
	}
	return s
}

// With returns s with one setting changed.
func (s Values) With(changed *Setting, value string) (Values, error) {
	if changed.accept == nil {
		return s, sqlerr.New(sqlerr.CantChangeRuntimeParameter, "parameter %q cannot be changed", changed.Name)
	}
	next := s
	shown, err := changed.accept(&next, value)
	if err != nil {
		cause := sqlerr.From(err)
		invalid := sqlerr.New(cause.Code, "invalid value for parameter %q: %q", changed.Name, value)
		invalid.Detail, invalid.Hint = cause.Message, cause.Hint
		return s, invalid
	}
	next.shown, next.Revision = maps.Clone(s.shown), new(int)
	next.shown[changed] = shown
	return next, nil
}

// Shown returns a setting's value as SHOW prints it.
func (s Values) Shown(of *Setting) string { return s.shown[of] }
