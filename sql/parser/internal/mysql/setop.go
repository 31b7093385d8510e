package mysql

import (
	"strings"

	tidb "github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

type setOperator struct {
	op  ast.SetOperator
	all bool
}

var setOperators = map[tidb.SetOprType]setOperator{
	tidb.Union: {ast.Union, false}, tidb.UnionAll: {ast.Union, true},
	tidb.Except: {ast.Except, false}, tidb.ExceptAll: {ast.Except, true},
	tidb.Intersect: {ast.Intersect, false}, tidb.IntersectAll: {ast.Intersect, true},
}

// setOperations makes a tree of TiDB's flat list of arms. INTERSECT binds more tightly than the others.
func (t *translator) setOperations(arms []tidb.Node) ast.QueryBody {
	defer func(depth int) { t.depth = depth }(t.depth)
	body, arms := t.intersection(arms)
	var union *ast.SetOp // the one that may take more arms
	for len(arms) > 0 {
		operator := operatorBefore(arms[0])
		var right ast.QueryBody
		right, arms = t.intersection(arms)
		switch {
		case union == nil || operator != (setOperator{ast.Union, union.All}):
			combined := t.combine(operator, body, right)
			body, union = combined, nil
			if operator.op == ast.Union {
				union = combined
			}
		case len(union.Arms) == t.limits.UnionArms:
			panic(sqlerr.New(sqlerr.StatementTooComplex, "UNION has more than %d arms", t.limits.UnionArms).At(union.Pos))
		default:
			union.Arms = append(union.Arms, right)
		}
	}
	return body
}

// intersection takes the first arm and those that INTERSECT joins to it.
func (t *translator) intersection(arms []tidb.Node) (body ast.QueryBody, rest []tidb.Node) {
	body, rest = t.arm(arms[0]), arms[1:]
	for ; len(rest) > 0 && operatorBefore(rest[0]).op == ast.Intersect; rest = rest[1:] {
		body = t.combine(operatorBefore(rest[0]), body, t.arm(rest[0]))
	}
	return body, rest
}

// combine adds a level to the tree, which lasts until setOperations returns.
func (t *translator) combine(operator setOperator, left, right ast.QueryBody) *ast.SetOp {
	pos := t.keyword(strings.ToLower(operator.op.String()))
	t.descend(pos)
	return &ast.SetOp{Op: operator.op, All: operator.all, Arms: []ast.QueryBody{left, right}, Pos: pos}
}

func (t *translator) arm(node tidb.Node) ast.QueryBody {
	query := t.query(node)
	if query.With == nil && query.OrderBy == nil && query.Limit == nil {
		return query.Body
	}
	return query
}

func operatorBefore(arm tidb.Node) setOperator {
	if block, ok := arm.(*tidb.SelectStmt); ok {
		return setOperators[*block.AfterSetOperator]
	}
	return setOperators[*arm.(*tidb.SetOprSelectList).AfterSetOperator]
}
