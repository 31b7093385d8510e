package parser

import "github.com/tarn-sql/tarn/sql/ast"

// selectStatement parses a query that starts with SELECT, which INTO makes a CREATE TABLE AS.
func (p *parser) selectStatement() ast.Statement {
	into := &ast.CreateTable{Pos: p.pos()}
	p.into = into
	into.Query = p.query()
	if into.Name == nil {
		return into.Query
	}
	return into
}

func (p *parser) selectBlock() *ast.Select {
	block := &ast.Select{Pos: p.next().Pos()}
	if p.accept("distinct on") {
		block.DistinctOn = parenList(p, p.expr)
	} else {
		block.Distinct = !p.accept("all") && p.accept("distinct")
	}
	if !p.is("from") || block.Distinct || block.DistinctOn != nil {
		block.Items = list(p, p.selectItem)
	}
	if into := p.into; into != nil && into.Pos == block.Pos && p.accept("into") {
		into.Temporary = p.accept("temporary") || p.accept("temp") || p.accept("local temporary") || p.accept("local temp")
		p.accept("table")
		into.Name = p.name()
	}
	p.refuse("a nested SELECT ", "into")
	if !p.mysql || !p.accept("from dual") {
		block.From = p.optionalTables("from")
	}
	block.Where = p.optionalExpr("where")
	if p.is("group") {
		block.GroupBy = p.groupBy()
	}
	block.Having = p.optionalExpr("having")
	if p.accept("window") {
		block.Windows = list(p, p.namedWindow)
	}
	block.Qualify = p.optionalExpr("qualify")
	return block
}

func (p *parser) selectItem() ast.SelectItem {
	var item ast.SelectItem
	if p.is("*") {
		item.Expr = &ast.Star{Pos: p.next().Pos()}
	} else {
		item.Expr = p.expr()
	}
	switch star, isStar := item.Expr.(*ast.Star); {
	case isStar:
		star.Except = p.starExceptions()
	case p.is("as ("):
		p.next()
		item.Aliases = parenList(p, p.ident)
	case p.accept("as"), p.atBareAlias():
		item.Alias = p.label()
	}
	return item
}

func (p *parser) starExceptions() []ast.Name {
	p.refuse("* ", "replace (", "rename (")
	switch {
	case p.acceptBeforeName("exclude"):
		return []ast.Name{p.name()}
	case p.is("exclude ("), p.is("except (") && !p.startsQuery(2):
		p.next()
		return parenList(p, p.name)
	}
	return nil
}

var groupingSuffixes = map[string]ast.GroupingKind{"with rollup": ast.GroupRollup, "with cube": ast.GroupCube}

func (p *parser) groupBy() *ast.GroupBy {
	clause := &ast.GroupBy{Pos: p.pos()}
	p.expect("group by")
	if !p.accept("all") {
		clause.Distinct = p.accept("distinct")
	} else if !startsExpr(p.token) || clauseWords[p.token.Key] {
		clause.All = true
		return clause
	}
	clause.Items = list(p, p.grouping)
	if p.is("grouping sets") { // Hive lists all keys before the sets, which alone count
		clause.Items = []ast.Grouping{p.grouping()}
		return clause
	}
	pos := p.pos()
	if kind, ok := choose(p, groupingSuffixes); ok {
		for _, item := range clause.Items {
			if item.Kind != ast.GroupKeys {
				panic(malformed(item.Pos, "WITH ROLLUP and WITH CUBE take only plain keys"))
			}
		}
		clause.Items = []ast.Grouping{{Kind: kind, Items: clause.Items, Pos: pos}}
	}
	return clause
}

func (p *parser) grouping() ast.Grouping {
	switch pos := p.pos(); {
	case p.is("rollup (") && p.accept("rollup"):
		return ast.Grouping{Kind: ast.GroupRollup, Items: parenList(p, p.groupKeys), Pos: pos}
	case p.is("cube (") && p.accept("cube"):
		return ast.Grouping{Kind: ast.GroupCube, Items: parenList(p, p.groupKeys), Pos: pos}
	case p.accept("grouping sets"):
		defer p.ascend(p.descend())
		return ast.Grouping{Kind: ast.GroupSets, Items: parenList(p, p.grouping), Pos: pos}
	}
	return p.groupKeys()
}

func (p *parser) groupKeys() ast.Grouping {
	keys := ast.Grouping{Kind: ast.GroupKeys, Pos: p.pos()}
	if p.accept("( )") {
		return keys
	}
	inParentheses, key := p.is("("), p.expr()
	keys.Exprs = []ast.Expr{key}
	if row, ok := key.(*ast.Row); ok && inParentheses {
		keys.Exprs = row.Fields
	}
	return keys
}
