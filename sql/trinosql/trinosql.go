// Package trinosql writes a bound plan as SQL for Trino 434 that gives the answer which tarn would. It reads the plan
// before the optimizer does, changes nothing in it, and does no I/O. Every alias is generated, and a user's names and
// values appear only in quotes. What Trino would answer differently is refused by name, with an *Unlike.
//
// Inside the package an error is a panic with a *sqlerr.Error, which the exported methods recover.
package trinosql

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tarn-sql/tarn/sql/overload"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// maxLength is Trino's default for query.max-length.
const maxLength = 1_000_000

// Unlike is the cause of an error that says what Trino cannot do as tarn does.
type Unlike struct{ What string }

func (u *Unlike) Error() string { return u.What }

// Refuse returns the error for something that Trino cannot do as tarn does.
func Refuse(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.FeatureNotSupported, "%w is not supported on Trino", &Unlike{fmt.Sprintf(format, args...)}).
		WithHint("It runs here after SET engine = 'auto' or 'local'.")
}

// Table is how Trino finds a table of a plan.
type Table struct {
	Catalog, Schema, Name string
	// Snapshot is the one to read, unless that is Latest or the table is Empty.
	Snapshot      int64
	Latest, Empty bool
	// Fields has the columns as Trino sees them, which for a snapshot is as they were then. Their ids tie them to the plan's.
	Fields []types.Field
}

func (t Table) path() string {
	return quoteName(t.Catalog) + "." + quoteName(t.Schema) + "." + quoteName(t.Name)
}

// Renderer writes the statements of one session. They are for a Trino session in the time zone UTC.
type Renderer struct {
	Functions overload.Catalog
	Evaluator plan.Evaluator
	Zone      *time.Location
	// Locate finds a table, or refuses it.
	Locate func(plan.Table) (Table, error)
}

// Query returns a query with a column for each of the plan's. A map comes as an array of its entries, and a numeric
// as a text for EvaluateFormula.
func (renderer Renderer) Query(root plan.Node) (sql string, err error) {
	defer sqlerr.Recover(&err)
	r := renderer.begin(root)
	b := r.node(root, nil)
	var items []string
	for _, column := range root.Output() {
		items = append(items, r.transported(b.terms[column], column.Type()))
	}
	return limited(b.selecting(items) + b.orderBy()), nil
}

// Insert returns an INSERT of a plan that has the table's columns.
func (renderer Renderer) Insert(into Table, rows plan.Node) (sql string, err error) {
	defer sqlerr.Recover(&err)
	b := renderer.begin(rows).node(rows, nil)
	return limited("INSERT INTO " + into.path() + " " + into.columnList() + "\n" + b.selecting(b.sqlOf(rows.Output()))), nil
}

func (t Table) columnList() string {
	var names []string
	for _, field := range t.Fields {
		names = append(names, quoteName(field.Name))
	}
	return "(" + commas(names) + ")"
}

// rendering is the state of one statement.
type rendering struct {
	Renderer
	aliases map[string]int
	// used has the columns that anything reads. The rest are left out.
	used   plan.ColumnSet
	shared map[*plan.Shared]*sharedQuery
	// volatile counts the calls so far whose value may change, so that their text cannot be repeated.
	volatile    int
	lambdaDepth int
}

func (renderer Renderer) begin(root plan.Node) *rendering {
	r := &rendering{
		Renderer: renderer, aliases: map[string]int{}, used: plan.ColumnSet{}, shared: map[*plan.Shared]*sharedQuery{},
	}
	r.noteUses(root)
	return r
}

func (r *rendering) noteUses(root plan.Node) {
	r.used.Add(root.Output()...)
	plan.Walk(root, func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Project:
			for _, a := range n.Assignments {
				if a.Expr != a.Column {
					r.used.Add(a.Column)
					r.noteExpr(a.Expr)
				}
			}
			return
		case *plan.Union:
			for _, arm := range n.Arms {
				r.used.Add(arm.Output()...)
			}
		case *plan.SharedScan:
			if r.shared[n.Shared] == nil {
				r.shared[n.Shared] = &sharedQuery{}
				r.noteUses(n.Shared.Input)
			}
		}
		for _, e := range plan.Expressions(n) {
			r.noteExpr(*e)
		}
	})
}

func (r *rendering) noteExpr(e plan.Expr) {
	plan.Inspect(e, func(inner plan.Expr) bool {
		switch inner := inner.(type) {
		case *plan.Column:
			r.used.Add(inner)
		case *plan.Subquery:
			r.used.Add(inner.Query.Output()...)
		}
		return true
	})
}

// alias returns a new name: t1 for a relation, c1 for a column, v1 for a lambda's parameter.
func (r *rendering) alias(prefix string) string {
	r.aliases[prefix]++
	return prefix + strconv.Itoa(r.aliases[prefix])
}

// transported returns a value in the form in which it travels.
func (r *rendering) transported(value term, t types.Type) string {
	switch t.Kind {
	case types.KindNumeric:
		return value.transportedNumeric()
	case types.KindMap: // JSON objects have no order, and only text for keys
		r.checkTransport(t.Element())
		return "map_entries(" + value.sql + ")"
	}
	r.checkTransport(t)
	return value.sql
}

func (r *rendering) checkTransport(t types.Type) {
	if t.Kind == types.KindMap {
		panic(Refuse("a result with a map inside another value"))
	}
	for _, field := range t.Fields {
		r.checkTransport(field.Type)
	}
}

// limited is applied to each part as it is made, since a part may be repeated at every level.
func limited(sql string) string {
	if len(sql) > maxLength {
		panic(Refuse("a statement of more than %d characters", maxLength))
	}
	return sql
}

func commas(items []string) string { return strings.Join(items, ", ") }
