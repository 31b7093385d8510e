package parser

import "github.com/tarn-sql/tarn/sql/ast"

// queryOrder parses ORDER BY, or Spark's clauses that order rows within partitions. One order of all rows meets those.
func (p *parser) queryOrder() (items []ast.OrderItem) {
	switch {
	case p.is("order"):
		return p.optionalOrderBy()
	case p.acceptAny("cluster by", "distribute by"):
		items = list(p, func() ast.OrderItem { return ast.OrderItem{Expr: p.expr()} })
	}
	if p.accept("sort by") {
		items = append(items, list(p, p.orderItem)...)
	}
	return items
}

func (p *parser) optionalOrderBy() []ast.OrderItem {
	if !p.accept("order") {
		return nil
	}
	p.expect("by")
	if pos := p.pos(); p.accept("all") {
		return []ast.OrderItem{p.sortDirection(&ast.Star{Pos: pos})}
	}
	return list(p, p.orderItem)
}

var nullOrders = map[string]ast.NullOrder{"first": ast.NullsFirst, "last": ast.NullsLast}

func (p *parser) orderItem() ast.OrderItem { return p.sortDirection(p.expr()) }

func (p *parser) sortDirection(key ast.Expr) ast.OrderItem {
	item := ast.OrderItem{Expr: key, Desc: !p.accept("asc") && p.accept("desc")}
	p.refuse("ORDER BY with ", "using")
	if p.accept("nulls") {
		item.Nulls = mustChoose(p, nullOrders)
	}
	return item
}

// rowLimits parses LIMIT or FETCH, and OFFSET before or after it.
func (p *parser) rowLimits(query *ast.Query) {
	p.optionalOffset(query)
	switch {
	case p.accept("limit all"):
	case p.accept("limit"):
		query.Limit = p.expr()
		if p.mysql && query.Offset == nil && p.accept(",") {
			query.Offset, query.Limit = query.Limit, p.expr()
		}
	case p.accept("fetch"):
		p.fetch(query)
	}
	if query.Offset == nil {
		p.optionalOffset(query)
	}
}

func (p *parser) optionalOffset(query *ast.Query) {
	if query.Offset = p.optionalExpr("offset"); query.Offset != nil {
		p.acceptAny("row", "rows")
	}
}

var fetchEndings = map[string]bool{"only": false, "with ties": true}

func (p *parser) fetch(query *ast.Query) {
	p.expectAny("first", "next")
	if p.isAny("row", "rows") {
		query.Limit = oneLiteral(p.pos())
	} else {
		query.Limit = p.expr()
	}
	p.refuse("FETCH FIRST with ", "percent")
	p.expectAny("row", "rows")
	query.WithTies = mustChoose(p, fetchEndings)
}
