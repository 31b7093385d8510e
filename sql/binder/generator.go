package binder

import (
	"cmp"
	"slices"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/plan"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// generator describes a function that returns a row for each element of a list.
type generator struct {
	column string // the name of the elements' column, if not the function's own
	// computed says that the list is the result of the scalar function of the same name, not an argument.
	computed   bool
	outer      bool // a row of NULLs for an empty list
	positioned bool // a first column that counts from 0
	spreads    bool // a column for each field of a struct
	wide       bool // spreads in a select list too
}

var generators = map[string]generator{
	"unnest":                    {spreads: true},
	"explode":                   {column: "col"},
	"explode_outer":             {column: "col", outer: true},
	"posexplode":                {column: "col", positioned: true},
	"posexplode_outer":          {column: "col", positioned: true, outer: true},
	"inline":                    {spreads: true, wide: true},
	"inline_outer":              {spreads: true, wide: true, outer: true},
	"stack":                     {computed: true, spreads: true, wide: true},
	"json_tuple":                {computed: true, spreads: true, wide: true, outer: true},
	"generate_series":           {computed: true},
	"json_object_keys":          {computed: true},
	"json_array_elements":       {computed: true, column: "value"},
	"jsonb_object_keys":         {computed: true},
	"jsonb_array_elements":      {computed: true, column: "value"},
	"json_array_elements_text":  {computed: true, column: "value"},
	"jsonb_array_elements_text": {computed: true, column: "value"},
	"json_each":                 {computed: true, spreads: true},
	"jsonb_each":                {computed: true, spreads: true},
	"json_each_text":            {computed: true, spreads: true},
	"jsonb_each_text":           {computed: true, spreads: true},
	"jsonb_path_query":          {computed: true},
	"regexp_matches":            {computed: true},
	"string_to_table":           {computed: true},
	"regexp_split_to_table":     {computed: true},
	"generate_subscripts":       {computed: true},
	"pg_partition_ancestors":    {computed: true, column: "relid"},
	"pg_options_to_table":       {computed: true, spreads: true},
	"pg_partition_tree":         {computed: true, spreads: true},
	"aclexplode":                {computed: true, spreads: true},

	"information_schema._pg_expandarray": {computed: true, spreads: true},
}

// generator finds the generator of a name. Spark's json_object_keys is none, but gives an array.
func (b *Binder) generator(name string) (generator, bool) {
	g, ok := generators[name]
	g.spreads = g.spreads && (b.Dialect != dialect.Spark || name != "unnest")
	return g, ok && (b.Dialect != dialect.Spark || name != "json_object_keys")
}

func (b *Binder) generatorLists(g generator, call *ast.Call, args []plan.Expr) []plan.Expr {
	name := functionName(call)
	if g.computed {
		return []plan.Expr{b.call(name, call.Pos, args...)}
	}
	isSingle := func(e plan.Expr) bool { return e.Type().Layout() != types.LayoutList }
	if len(args) == 0 || len(args) > 1 && name != "unnest" || slices.ContainsFunc(args, isSingle) {
		panic(noSuchFunction(name, args).WithHint("%s takes an array or a map.", name).At(call.Pos))
	}
	if name == "unnest" && b.Dialect == dialect.Postgres {
		return mapExprs(args, call.Pos, b.innermostElements)
	}
	return args
}

// innermostElements flattens an array of arrays, which to PostgreSQL is one array of several dimensions.
func (b *Binder) innermostElements(list plan.Expr, pos sqlerr.Pos) plan.Expr {
	for list.Type().Kind == types.KindList && list.Type().Element().Kind == types.KindList && !list.Type().Element().IsVector() {
		list = b.call("flatten", pos, list)
	}
	return list
}

func (b *Binder) unnest(g generator, name string, lists []plan.Expr, ordinality bool) relation {
	node := &plan.Unnest{Input: plan.OneRow()}
	r := relation{node: node, columns: b.generate(g, name, lists, node)}
	if ordinality {
		r.columns = append(r.columns, binding{name: "ordinality", expr: ordinalityOf(node)})
	}
	return r
}

func ordinalityOf(node *plan.Unnest) *plan.Column {
	if node.Ordinality == nil {
		node.Ordinality = plan.NewColumn("ordinality", types.BigInt)
	}
	return node.Ordinality
}

// generate adds lists to a node, and returns the generator's columns.
func (b *Binder) generate(g generator, name string, lists []plan.Expr, node *plan.Unnest) (columns []binding) {
	node.Outer, name = node.Outer || g.outer, cmp.Or(g.column, name)
	if g.positioned {
		position := plan.Cast(b.builder().Call("-", ordinalityOf(node), plan.BigInt(1)), types.Integer)
		columns = append(columns, binding{name: "pos", expr: position})
	}
	for _, list := range lists {
		at := plan.IndexOf(plan.AssignedValues(node.Elements), list)
		if at < 0 || len(lists) > 1 {
			added := plan.Assignment{Column: plan.NewColumn(name, list.Type().Element()), Expr: list}
			at, node.Elements = len(node.Elements), append(node.Elements, added)
		}
		element := node.Elements[at].Column
		if g.spreads && element.Type().Kind == types.KindStruct || list.Type().Kind == types.KindMap {
			columns = append(columns, b.structFields(element)...)
		} else {
			columns = append(columns, binding{name: name, expr: element})
		}
	}
	return columns
}

// selectGenerator binds a generator in a select list. All those of one list advance in step.
func (b *Binder) selectGenerator(g generator, call *ast.Call, s *scope) []binding {
	if s.allows&allowGenerators == 0 {
		fail(call.Pos, sqlerr.FeatureNotSupported, "set-returning functions are not allowed in %s", s.clause)
	}
	checkPlainCall(call)
	inner := s.in("the arguments of another one", s.allows&^allowGenerators)
	g.spreads = g.wide
	return b.generate(g, functionName(call), b.generatorLists(g, call, b.arguments(call, inner)), &s.block.unnest)
}

func (b *Binder) generatedValue(g generator, call *ast.Call, s *scope) plan.Expr {
	columns := b.selectGenerator(g, call, s)
	if len(columns) != 1 {
		panic(sqlerr.Unsupported("a function that returns several columns as one value").
			WithHint("Make it a whole select item, or call it in FROM.").At(call.Pos))
	}
	return columns[0].expr
}

// itemColumns binds a select item other than *. Only a generator has several columns.
func (b *Binder) itemColumns(item ast.SelectItem, s *scope) []binding {
	var columns []binding
	if call, ok := item.Expr.(*ast.Call); ok && item.Alias.Name == "" {
		if g, ok := b.generator(functionName(call)); ok {
			columns = b.selectGenerator(g, call, s)
		}
	}
	if columns == nil {
		bound := b.expr(item.Expr, s)
		columns = []binding{{name: outputName(item, bound, s), expr: bound}}
	}
	if item.Aliases != nil && len(item.Aliases) != len(columns) {
		fail(item.Aliases[0].Pos, sqlerr.InvalidColumnReference,
			"there are %d aliases for %d columns", len(item.Aliases), len(columns))
	}
	for i, alias := range item.Aliases {
		columns[i].name = alias.Name
	}
	return columns
}
