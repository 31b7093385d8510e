package pgcatalog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/exec/function"
	textfunction "github.com/tarn-sql/tarn/exec/function/text"
	"github.com/tarn-sql/tarn/sql/binder"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// reference is one of the reg* types.
type reference struct {
	types.Type
	example string
	parse   func(c *Catalog, name string) (int64, error)
	// print returns nothing for an oid that is not in use.
	print func(c *Catalog, oid int64) (string, error)
}

var references = []reference{
	{types.RegClass, "pg_class", (*Catalog).parseRelation, (*Catalog).printRelation},
	{types.RegType, "integer", (*Catalog).parseAnyType, (*Catalog).printType},
	{types.RegNamespace, "pg_catalog", (*Catalog).parseSchema, (*Catalog).printSchema},
	{types.RegRole, "tarn", (*Catalog).parseRole, (*Catalog).printRole},
	{types.RegProc, "pi", (*Catalog).parseFunction, (*Catalog).printFunction},
	{types.RegProcedure, "pi()", (*Catalog).parseSignature, (*Catalog).printSignature},
	{types.RegOper, "^@", (*Catalog).parseOperator, (*Catalog).printOperator},
	{types.RegOperator, "+(integer,integer)", (*Catalog).parseOperatorSignature, (*Catalog).printOperatorSignature},
}

func referenceTo(t types.Type) reference {
	return references[slices.IndexFunc(references, func(r reference) bool { return r.Equal(t) })]
}

// referenceFunctions returns the two functions that stand for casts, and to_regclass and its kin.
func referenceFunctions() []function.Function {
	input, output := function.Function{Name: binder.ReferenceInput}, function.Function{Name: binder.ReferenceOutput}
	var all []function.Function
	for _, r := range references {
		input.Overloads = append(input.Overloads, Scalar(r.input, r.Type, types.Text, r.Type))
		output.Overloads = append(output.Overloads, Scalar(r.output, r.Labeled(), r.Type))
		name := "to_" + r.String()
		all = append(all, function.Function{
			Name: name, Usage: name + "(name)", Description: "A cast to " + r.String() + " that gives NULL for an unknown name.",
			Example: name + "('" + r.example + "')::text", Gives: r.example,
			Overloads: []function.Overload{Scalar(r.inputOrNull, r.Type, types.Text)},
		})
	}
	return append(all, input, output)
}

func (r reference) input(c *Catalog, args []types.Value) (types.Value, error) {
	if oid, err := strconv.ParseUint(args[0].Text(), 10, 32); err == nil || args[0].Text() == "-" {
		return number(int64(oid)), nil
	}
	oid, err := r.parse(c, args[0].Text())
	return number(oid), err
}

func (r reference) inputOrNull(c *Catalog, args []types.Value) (types.Value, error) {
	value, err := r.input(c, args)
	if err != nil && slices.Contains([]sqlerr.Code{
		sqlerr.UndefinedTable, sqlerr.UndefinedObject, sqlerr.UndefinedFunction, sqlerr.AmbiguousFunction,
		sqlerr.InvalidSchemaName, sqlerr.InvalidName,
	}, sqlerr.From(err).Code) {
		return null, nil
	}
	return value, err
}

func (r reference) output(c *Catalog, args []types.Value) (types.Value, error) {
	name, err := r.print(c, args[0].Int())
	if name == "" {
		name = either(args[0].Int() == 0, "-", strconv.FormatInt(args[0].Int(), 10))
	}
	return types.NewNested(r.Labeled(), args[0], text(name)), err
}

var namePart = regexp.MustCompile(`^\s*(?:"((?:[^"]|"")+)"|([^."\s]+))\s*(\.|$)`)

// splitName returns the parts of a qualified name, in lower case unless they are quoted.
func splitName(name string) (parts []string, err error) {
	for rest := name; ; {
		match := namePart.FindStringSubmatch(rest)
		if match == nil {
			return nil, sqlerr.New(sqlerr.InvalidName, "invalid name syntax: %q", name)
		}
		parts = append(parts, strings.ReplaceAll(match[1], `""`, `"`)+strings.ToLower(match[2]))
		rest = rest[len(match[0]):]
		if match[3] == "" {
			return parts, nil
		}
	}
}

// withoutPosition is for an error in a text that is not the statement's.
func withoutPosition(err error) error {
	if err == nil {
		return nil
	}
	plain := sqlerr.From(err)
	plain.Pos = 0
	return plain
}

func (c *Catalog) parseRelation(name string) (int64, error) {
	parts, err := splitName(name)
	if err != nil {
		return 0, err
	}
	path, qualifier := c.fullPath(), parts[:len(parts)-1]
	if len(qualifier) > 1 && strings.EqualFold(qualifier[0], c.server.database) {
		qualifier = qualifier[1:]
	}
	if len(qualifier) > 0 {
		path = []string{strings.Join(qualifier, ".")}
	}
	switch r, err := c.relationNamed(parts[len(parts)-1], path); {
	case err != nil:
		return 0, err
	case r == nil:
		return 0, sqlerr.New(sqlerr.UndefinedTable, "relation %q does not exist", strings.Join(parts, "."))
	default:
		return r.oid, nil
	}
}

func (c *Catalog) printRelation(oid int64) (string, error) {
	r, err := c.relation(oid)
	if r == nil {
		return "", err
	}
	visible, err := c.isVisible(r)
	return either(visible, "", textfunction.QuoteName(r.name.Schema)+".") + textfunction.QuoteName(r.name.Table), err
}

func (c *Catalog) parseSchema(name string) (int64, error) {
	parts, err := splitName(name)
	if err != nil {
		return 0, err
	}
	known, err := c.schemas()
	if err != nil {
		return 0, err
	}
	if oid := known.find(strings.Join(parts, ".")); oid != 0 {
		return oid, nil
	}
	return 0, metastore.NoSchema(strings.Join(parts, "."))
}

func (c *Catalog) printSchema(oid int64) (string, error) {
	known, err := c.schemas()
	if err != nil || known.byOID[oid] == "" {
		return "", err
	}
	return textfunction.QuoteName(known.byOID[oid]), nil
}

func (c *Catalog) parseRole(name string) (int64, error) {
	parts, err := splitName(name)
	if err != nil {
		return 0, err
	}
	r, _, err := c.role(text(strings.Join(parts, ".")))
	return r.oid, err
}

func (c *Catalog) printRole(oid int64) (string, error) {
	r, found, err := c.role(number(oid))
	return either(found, textfunction.QuoteName(r.Name), ""), err
}

func (c *Catalog) functionsNamed(name string) ([]*procedure, error) {
	parts, err := splitName(name)
	if err != nil {
		return nil, err
	}
	return c.server.procedures().byName[strings.TrimPrefix(strings.Join(parts, "."), SystemSchema+".")], nil
}

func (c *Catalog) parseFunction(name string) (int64, error) {
	switch found, err := c.functionsNamed(name); {
	case err != nil:
		return 0, err
	case len(found) == 0:
		return 0, sqlerr.New(sqlerr.UndefinedFunction, "function %q does not exist", name)
	case len(found) > 1:
		return 0, sqlerr.New(sqlerr.AmbiguousFunction, "more than one function named %q", name)
	default:
		return found[0].oid, nil
	}
}

func (c *Catalog) printFunction(oid int64) (string, error) {
	p := c.server.procedures().byOID[oid]
	if p == nil {
		return "", nil
	}
	return either(len(c.server.procedures().byName[p.name]) > 1, SystemSchema+".", "") + p.name, nil
}

// splitSignature reads name(type, ...). NONE, the missing operand of a prefix operator, has the oid 0.
func splitSignature(signature string) (name string, params []uint32, _ error) {
	name, rest, _ := strings.Cut(signature, "(")
	spelled, closed := strings.CutSuffix(strings.TrimSpace(rest), ")")
	if !closed {
		return "", nil, sqlerr.New(sqlerr.InvalidTextRepresentation, "expected a name and its parameters in parentheses")
	}
	for _, typeName := range strings.FieldsFunc(strings.TrimSpace(spelled), func(r rune) bool { return r == ',' }) {
		if strings.EqualFold(strings.TrimSpace(typeName), "none") {
			params = append(params, 0)
			continue
		}
		oid, err := parseType(typeName)
		if err != nil {
			return "", nil, err
		}
		params = append(params, uint32(oid))
	}
	return name, params, nil
}

func (c *Catalog) parseSignature(signature string) (int64, error) {
	name, params, err := splitSignature(signature)
	if err != nil {
		return 0, err
	}
	found, err := c.functionsNamed(name)
	if err != nil {
		return 0, err
	}
	if i := slices.IndexFunc(found, func(p *procedure) bool { return slices.Equal(p.params, params) }); i >= 0 {
		return found[i].oid, nil
	}
	return 0, sqlerr.New(sqlerr.UndefinedFunction, "function %q does not exist", signature)
}

func (c *Catalog) printSignature(oid int64) (string, error) {
	p := c.server.procedures().byOID[oid]
	if p == nil {
		return "", nil
	}
	return p.name + "(" + strings.Join(p.parameterTypes(), ",") + ")", nil
}
