package trinosql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

func (r *rendering) node(n plan.Node, outer *scope) *block {
	switch n := n.(type) {
	case *plan.Scan:
		return r.scan(n, outer)
	case *plan.Values:
		return r.values(n, outer)
	case *plan.Filter:
		b := r.open(r.node(n.Input, outer))
		b.where = append(b.where, r.conditions(n.Conditions, b.scope)...)
		return b
	case *plan.Project:
		return r.assign(r.node(n.Input, outer), n.Assignments)
	case *plan.Join:
		return r.join(n, outer)
	case *plan.Aggregate:
		return r.aggregate(n, outer)
	case *plan.Window:
		return r.window(n, outer)
	case *plan.Sort:
		return r.sort(n, outer)
	case *plan.Limit:
		return r.limit(n, outer)
	case *plan.Union:
		return r.setOperation("UNION ALL", n.Arms, n.Columns, outer)
	case *plan.Unnest:
		return r.unnest(n, r.node(n.Input, outer))
	case *plan.SharedScan:
		return r.sharedScan(n, outer)
	}
	panic(Refuse("a recursive query"))
}

func (r *rendering) scan(n *plan.Scan, outer *scope) *block {
	table, err := r.Locate(n.Table)
	sqlerr.Check(err)
	alias := r.alias("t")
	b := r.tableColumns(n, table, alias, outer)
	switch {
	case table.Empty:
		b.from, b.where = "(VALUES true) "+alias, []string{"false"}
	case table.Latest:
		b.from = table.path() + " " + alias
	default:
		b.from = fmt.Sprintf("%s FOR VERSION AS OF %d %s", table.path(), table.Snapshot, alias)
	}
	return b
}

// tableColumns returns a block with the terms of a scan's columns, which may have been added, renamed or widened
// since the snapshot was made.
func (r *rendering) tableColumns(n *plan.Scan, table Table, alias string, outer *scope) *block {
	b := &block{scope: newScope(outer), columns: n.Columns}
	for i, column := range n.Columns {
		if !r.used[column] {
			continue
		}
		field := n.Table.Columns()[n.Indexes[i]]
		index := slices.IndexFunc(table.Fields, func(f types.Field) bool { return f.ID == field.ID })
		sql := typedNull(field.Type)
		switch {
		case field.Hidden && (field.Type.Kind != types.KindText || table.Empty):
			panic(Refuse("the column %s", field.Name))
		case field.Hidden:
			sql = alias + `."$path"`
		case index < 0 || table.Empty:
			b.computed = true
		case sameField(table.Fields[index], field):
			sql = alias + "." + quoteName(table.Fields[index].Name)
		case field.Type.IsNested():
			panic(Refuse("the column %q, whose fields have changed since the last snapshot,", field.Name))
		default:
			sql, b.computed = castTo(alias+"."+quoteName(table.Fields[index].Name), field.Type), true
		}
		b.terms[column] = term{sql: sql}
	}
	return b
}

// sameField ignores names, since the fields of a struct are taken by position.
func sameField(a, b types.Field) bool {
	return a.ID == b.ID && a.Type.Kind == b.Type.Kind && a.Type.Precision == b.Type.Precision &&
		slices.EqualFunc(a.Type.Fields, b.Type.Fields, sameField)
}

func (r *rendering) values(n *plan.Values, outer *scope) *block {
	if len(n.Columns) == 0 && len(n.Rows) == 1 {
		return &block{scope: newScope(outer)}
	}
	rows := make([][]term, len(n.Rows))
	for i, row := range n.Rows {
		rows[i] = r.exprs(row, outer)
	}
	return r.stack(n.Columns, rows, outer, func(cells [][]string) string {
		var listed []string
		for _, row := range cells {
			listed = append(listed, "ROW("+commas(row)+")")
		}
		return "(VALUES " + commas(listed) + ")"
	})
}

// stack returns the block of some rows, or arms, that combine puts one below the other.
func (r *rendering) stack(columns []*plan.Column, rows [][]term, outer *scope, combine func(cells [][]string) string) *block {
	if len(columns) == 0 || len(rows) == 0 {
		panic(Refuse("a relation without columns or rows"))
	}
	b, table := &block{scope: newScope(outer), columns: columns}, r.alias("t")
	cells := make([][]string, len(rows))
	var names []string
	for i, column := range columns {
		alternatives := make([]term, len(rows))
		for j, row := range rows {
			alternatives[j] = row[i]
		}
		b.terms[column] = choose(alternatives, func(parts []string) string {
			for j, part := range parts {
				cells[j] = append(cells[j], part)
			}
			names = append(names, r.alias("c"))
			return table + "." + names[len(names)-1]
		})
	}
	b.from = limited(combine(cells) + " " + table + " (" + commas(names) + ")")
	return b
}

func (r *rendering) setOperation(operator string, arms []plan.Node, columns []*plan.Column, outer *scope) *block {
	blocks, rows := make([]*block, len(arms)), make([][]term, len(arms))
	for i, arm := range arms {
		blocks[i] = r.node(arm, outer)
		rows[i] = r.exprs(plan.Exprs(arm.Output()), blocks[i].scope)
	}
	return r.stack(columns, rows, outer, func(cells [][]string) string {
		queries := make([]string, len(arms))
		for i, b := range blocks {
			queries[i] = b.selecting(cells[i])
		}
		return enclosed(strings.Join(queries, "\n"+operator+"\n"))
	})
}

func (r *rendering) sort(n *plan.Sort, outer *scope) *block {
	b := r.open(r.node(n.Input, outer))
	keys, computed := slices.Clone(n.Keys), plan.Keep(b.columns)
	for i, key := range keys {
		if column, _ := key.Expr.(*plan.Column); !slices.Contains(b.columns, column) { // ORDER BY 1 would be a position
			assignment := plan.Assignment{Column: plan.NewColumn("key", key.Expr.Type()), Expr: key.Expr}
			computed, keys[i].Expr = append(computed, assignment), assignment.Column
			r.used.Add(assignment.Column)
		}
	}
	b.order = nil
	b = r.open(r.assign(b, computed))
	b.order = r.sortTerms(keys, b.scope)
	return b
}

func (r *rendering) limit(n *plan.Limit, outer *scope) *block {
	b := r.node(n.Input, outer)
	clauses := b.orderBy()
	if n.Offset > 0 {
		clauses += fmt.Sprint("\nOFFSET ", n.Offset)
	}
	if n.Count != plan.NoLimit {
		clauses += fmt.Sprint("\nLIMIT ", n.Count)
	}
	return r.nest(b, clauses)
}

// sharedQuery is an entry of WITH. Its text is repeated for each use, since Trino would run it for each anyway.
type sharedQuery struct {
	*block
	varies bool
}

func (r *rendering) sharedScan(n *plan.SharedScan, outer *scope) *block {
	shared, before := r.shared[n.Shared], r.volatile
	switch {
	case shared.block == nil:
		shared.block = r.node(n.Shared.Input, nil)
		shared.varies = r.volatile > before
		plan.Walk(n.Shared.Input, func(n plan.Node) {
			if limit, ok := n.(*plan.Limit); ok {
				_, sorted := limit.Input.(*plan.Sort)
				shared.varies = shared.varies || !sorted
			}
		})
	case shared.varies:
		panic(Refuse("reading the WITH query %q twice, since its rows may vary,", n.Shared.Name))
	}
	read, columns := r.nest(shared.block, ""), n.Shared.Input.Output()
	b := &block{scope: newScope(outer), columns: n.Columns, from: read.from, order: read.order}
	for i, column := range n.Columns {
		b.terms[column] = read.terms[columns[n.Indexes[i]]]
	}
	return b
}
