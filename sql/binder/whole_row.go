package binder

import (
	"cmp"
	"slices"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/plan"
)

// wholeRow binds the name of a table as a struct of its columns, or returns nil if there is no such table.
func (b *Binder) wholeRow(ref *ast.ColumnRef, s *scope) plan.Expr {
	for s != nil && !slices.ContainsFunc(s.columns, func(c binding) bool { return c.isIn(ref.Name) }) {
		s = s.outer
	}
	if s == nil {
		return nil
	}
	columns := b.star(&ast.Star{Qualifier: ref.Name, Pos: ref.Pos}, s)
	row := b.structOf(columns, ref.Pos)
	if columns[0].padding == nil {
		return row
	}
	return plan.Case(columns[0].padding.isPresent(), row, plan.Null(row.Type()))
}

// padding is a side of an outer join that may have no row for a row of the other.
type padding struct {
	side    *plan.Node
	present *plan.Column
}

func notePadding(columns []binding, side *plan.Node) {
	p := &padding{side: side}
	for i := range columns {
		columns[i].padding = cmp.Or(columns[i].padding, p)
	}
}

// isPresent tells a row of NULLs from a missing row, by a column that it adds to the side when first asked.
func (p *padding) isPresent() plan.Expr {
	if p.present == nil {
		marker := named("present", plan.Bool(true))
		*p.side, p.present = plan.Extend(*p.side, marker), marker.Column
	}
	return p.present
}

// aggregateArguments binds the arguments of an aggregate. In count(t.*), t.* is one value: the whole row.
func (b *Binder) aggregateArguments(call *ast.Call, s *scope) []plan.Expr {
	if len(call.Args) == 1 && functionName(call) == "count" {
		if star, ok := call.Args[0].(*ast.Star); ok && len(star.Qualifier) > 0 {
			if row := b.wholeRow(&ast.ColumnRef{Name: star.Qualifier, Pos: star.Pos}, s); row != nil {
				return []plan.Expr{row}
			}
		}
	}
	return b.arguments(call, s)
}
