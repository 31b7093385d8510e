package binder

import (
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// relation is a bound query or item of FROM.
type relation struct {
	node    plan.Node
	columns []binding
}

// binding is a column as SQL names it.
type binding struct {
	table []string // the qualifiers, of which any tail may be given
	name  string
	expr  plan.Expr
	// literal is the untyped literal behind a query's column, which a UNION or INSERT may yet give another type.
	literal plan.Expr
	hidden  bool // no part of *
	merged  bool // replaced by the column of a USING, so visible only with a qualifier
	// padding is the innermost side of an outer join that the column is on, if the join may fill that with NULLs.
	padding *padding
}

// untyped returns the column's expression, or the literal behind it.
func (c binding) untyped() plan.Expr {
	if c.literal != nil {
		return c.literal
	}
	return c.expr
}

func (c binding) isIn(qualifier ast.Name) bool {
	if len(qualifier) == 0 {
		return !c.merged
	}
	return len(qualifier) <= len(c.table) &&
		slices.EqualFunc(qualifier, c.table[len(c.table)-len(qualifier):], matches)
}

func matches(ident ast.Ident, name string) bool { return strings.EqualFold(ident.Name, name) }

// allowance is what a clause may contain besides plain expressions.
type allowance uint8

const (
	allowAggregates allowance = 1 << iota
	allowWindows
	allowGenerators
)

// The clauses that have rules of their own, by their names in messages.
const (
	inAggregate = "the arguments of another aggregate"
	inHaving    = "HAVING"
)

// scope is what an expression can see and do.
type scope struct {
	columns []binding
	outer   *scope
	block   *block // the SELECT that the expression belongs to, if any
	clause  string
	allows  allowance
}

func (s *scope) in(clause string, allows allowance) *scope {
	return &scope{columns: s.columns, outer: s.outer, block: s.block, clause: clause, allows: allows}
}

// find returns the column of a name. Case counts only to choose among several, and only if the name is quoted.
func find(columns []binding, qualifier ast.Name, name ast.Ident) (binding, bool) {
	var found []binding
	for _, column := range columns {
		if matches(name, column.name) && column.isIn(qualifier) {
			found = append(found, column)
		}
	}
	found = prefer(found, func(c binding) bool { return !c.hidden })
	found = prefer(found, func(c binding) bool { return name.Quoted && c.name == name.Name })
	if len(found) == 0 {
		return binding{}, false
	}
	if len(found) > 1 {
		fail(name.Pos, sqlerr.AmbiguousColumn, "column reference %q is ambiguous", append(slices.Clone(qualifier), name))
	}
	return found[0], true
}

// prefer keeps the candidates that pass the test, unless none does.
func prefer[T any](candidates []T, test func(T) bool) []T {
	if len(candidates) < 2 || !slices.ContainsFunc(candidates, test) {
		return candidates
	}
	return slices.DeleteFunc(candidates, func(c T) bool { return !test(c) })
}

// columnRef resolves a dotted name in the innermost scope that knows it. What follows the column names struct fields.
func (b *Binder) columnRef(ref *ast.ColumnRef, s *scope) plan.Expr {
	if aliased := b.havingAlias(ref, s); aliased != nil {
		return aliased
	}
	for level := s; level != nil; level = level.outer {
		for at := len(ref.Name) - 1; at >= 0; at-- {
			// A column that has no fields does not hide an outer table of its name.
			column, ok := find(level.columns, ref.Name[:at], ref.Name[at])
			if ok && (at == len(ref.Name)-1 || column.expr.Type().Kind == types.KindStruct) {
				level.noteUse(column.expr, ref.Pos)
				return b.fields(column.expr, ref.Name[at+1:])
			}
		}
	}
	if aliased := b.selectAlias(ref.Name[0], s); aliased != nil {
		return b.fields(aliased, ref.Name[1:])
	}
	if len(ref.Name) == 1 && matches(ref.Name[0], "user") && !ref.Name[0].Quoted {
		return b.call("user", ref.Pos) // not reserved, since it is a common name for a column
	}
	if last := len(ref.Name) - 1; ref.Name[last].Name == trinoFileColumn {
		return b.columnRef(&ast.ColumnRef{Name: append(ref.Name[:last:last], ast.Ident{Name: fileColumn}), Pos: ref.Pos}, s)
	}
	if row := b.wholeRow(ref, s); row != nil {
		return row
	}
	panic(s.undefinedColumn(ref))
}

// noteUse remembers where a column was used after grouping, in case it turns out not to be grouped.
func (s *scope) noteUse(e plan.Expr, pos sqlerr.Pos) {
	if column, ok := e.(*plan.Column); ok && s.allows&allowAggregates != 0 && s.block.uses[column] == 0 {
		s.block.uses[column] = pos
	}
}

func (b *Binder) fields(e plan.Expr, path ast.Name) plan.Expr {
	for _, name := range path {
		e = b.member(e, name)
	}
	return e
}

func fieldIndex(t types.Type, name ast.Ident) int {
	if t.Kind != types.KindStruct {
		fail(name.Pos, sqlerr.WrongObjectType, "field %q is selected from type %s, which is not a struct", name.Name, t)
	}
	index := types.FindField(t.Fields, name.Name)
	if index < 0 {
		panic(sqlerr.New(sqlerr.UndefinedColumn, "field %q does not exist in %s", name.Name, t).
			Suggesting(name.Name, types.Names(t.Fields)).At(name.Pos))
	}
	return index
}

func (b *Binder) field(e plan.Expr, index int) plan.Expr {
	return b.builder().Call(".", e, plan.Literal(types.NewInt(types.Integer, int64(index))))
}

func (s *scope) undefinedColumn(ref *ast.ColumnRef) *sqlerr.Error {
	qualifier := ref.Name[:len(ref.Name)-1]
	var columns, tables []string
	for level := s; level != nil; level = level.outer {
		for _, column := range level.columns {
			if column.isIn(qualifier) {
				columns = append(columns, column.name)
			}
			if len(column.table) > 0 {
				tables = append(tables, column.table[len(column.table)-1])
			}
		}
	}
	if len(qualifier) > 0 && len(columns) == 0 {
		return sqlerr.New(sqlerr.UndefinedTable, "missing FROM-clause entry for table %q", qualifier).
			Suggesting(qualifier.Last().Name, slices.Compact(tables)).At(ref.Pos)
	}
	return sqlerr.New(sqlerr.UndefinedColumn, "column %q does not exist", ref.Name).
		Suggesting(ref.Name.Last().Name, columns).At(ref.Pos)
}

// star returns the columns that * or t.* stands for, or the fields of a struct column.
func (b *Binder) star(star *ast.Star, s *scope) []binding {
	var columns []binding
	for level := s; level != nil && len(columns) == 0 && star.Operand == nil; level = level.outer {
		for _, column := range level.columns {
			if !column.hidden && column.isIn(star.Qualifier) {
				level.noteUse(column.expr, star.Pos)
				columns = append(columns, column)
			}
		}
		if len(star.Qualifier) == 0 {
			break
		}
	}
	if len(columns) == 0 {
		columns = b.structStar(star, s)
	}
	for _, name := range star.Except {
		excepted := func(c binding) bool { return matches(name.Last(), c.name) && c.isIn(name[:len(name)-1]) }
		if !slices.ContainsFunc(columns, excepted) {
			panic((&scope{columns: columns}).undefinedColumn(&ast.ColumnRef{Name: name, Pos: name[0].Pos}))
		}
		columns = slices.DeleteFunc(columns, excepted)
	}
	return columns
}

func (b *Binder) structStar(star *ast.Star, s *scope) []binding {
	if star.Operand != nil {
		row := b.expr(star.Operand, s)
		if row.Type().Kind != types.KindStruct {
			fail(star.Pos, sqlerr.WrongObjectType, "type %s is not composite", row.Type())
		}
		b.spend(plan.Size(row)*len(row.Type().Fields), star.Pos)
		return b.structFields(row)
	}
	if len(star.Qualifier) == 0 {
		fail(star.Pos, sqlerr.SyntaxError, "SELECT * with no tables specified is not valid")
	}
	if _, ok := find(s.columns, nil, star.Qualifier[0]); !ok && len(star.Qualifier) == 1 {
		fail(star.Pos, sqlerr.UndefinedTable, "missing FROM-clause entry for table %q", star.Qualifier)
	}
	row := b.columnRef(&ast.ColumnRef{Name: star.Qualifier, Pos: star.Pos}, s)
	if row.Type().Kind != types.KindStruct {
		fail(star.Pos, sqlerr.WrongObjectType, "%s is of type %s, which is not a struct", star.Qualifier, row.Type())
	}
	return b.structFields(row)
}

func (b *Binder) structFields(row plan.Expr) []binding {
	var columns []binding
	for i, field := range row.Type().Fields {
		columns = append(columns, binding{name: field.Name, expr: b.field(row, i)})
	}
	return columns
}

// aliased returns r under an alias. Without one, r keeps its names.
func (r relation) aliased(alias ast.Alias) relation {
	columns, renamed := slices.Clone(r.columns), 0
	for i := range columns {
		column := &columns[i]
		column.literal = nil
		if alias.Name.Name != "" {
			column.table = []string{alias.Name.Name}
		}
		if renamed < len(alias.Columns) && !column.hidden && !column.merged {
			column.name = alias.Columns[renamed].Name
			renamed++
		}
	}
	if renamed < len(alias.Columns) {
		fail(alias.Name.Pos, sqlerr.InvalidColumnReference, "table %q has %d columns available but %d columns specified",
			alias.Name.Name, renamed, len(alias.Columns))
	}
	return relation{node: r.node, columns: columns}
}

// projected returns a node whose output is exactly r's columns.
func (r relation) projected() plan.Node {
	project := &plan.Project{Input: r.node}
	for _, column := range r.columns {
		project.Assignments = append(project.Assignments, named(column.name, column.expr))
	}
	return project
}

// relationOf names a node's columns as the plan does.
func relationOf(node plan.Node) relation {
	r := relation{node: node}
	for _, column := range node.Output() {
		r.columns = append(r.columns, binding{name: column.Name, expr: column})
	}
	return r
}

func (r relation) exprs() []plan.Expr {
	exprs := make([]plan.Expr, len(r.columns))
	for i, column := range r.columns {
		exprs[i] = column.expr
	}
	return exprs
}
