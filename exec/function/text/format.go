package text

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/exec/function/internal/signature"
	"github.com/tarn-sql/tarn/sql/ast"
	"github.com/tarn-sql/tarn/sql/dialect"
	"github.com/tarn-sql/tarn/sql/parser"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/textual"
	"github.com/tarn-sql/tarn/storage/vector"
)

var formats = []function.Function{
	{
		Name: "format", Usage: "format(template, value, ...)",
		Description: "Fills in a template: %s is a value, %L a quoted literal and %I a quoted name. " +
			"%2$s picks a value, and %5s and %-5s pad it.",
		Example: "format('%s is %L', 'name', 'Ada')", Gives: "name is 'Ada'", Overloads: filling(sqlConversion),
	},
	{
		Name: "format", Dialects: function.InTrino, Usage: "format(template, value, ...)", Description: "The same as printf.",
		Example: "format('%03d', 7)", Gives: "007", Overloads: filling(javaConversion),
	},
	{
		Name: "printf", Aliases: []string{"format_string"}, Usage: "printf(template, value, ...)",
		Description: "Fills in a template as Java does, with %s, %b, %d, %x, %o, %f and %e, and " +
			"their flags, width and " +
			"precision.",
		Example: "printf('%s: %,.2f', 'fare', 1234.5)", Gives: "fare: 1,234.50", Overloads: filling(javaConversion),
	},
	{
		Name: "quote_ident", Usage: "quote_ident(text)", Description: "A name in double quotes, if SQL needs them.",
		Example: "quote_ident('Trip ID')", Gives: `"Trip ID"`,
		Overloads: taking(writes(func(w *writer, r row) { w.Text(QuoteName(r.Text(0))) }), text, 0, text),
	},
	{
		Name: "quote_nullable", Usage: "quote_nullable(value)",
		Description: "A value as a SQL literal, or the word NULL.",
		Example:     "quote_nullable(42)", Gives: "'42'",
		Overloads: []function.Overload{
			{Signature: signature.Of(returnsText, signature.Any), Macro: "format('%L', CAST($1 AS text))"},
		},
	},
	{
		Name: "quote_literal", Usage: "quote_literal(value)", Description: "A value as a SQL literal.",
		Example: "quote_literal('it''s')", Gives: "'it''s'",
		Overloads: []function.Overload{
			{Signature: signature.Of(returnsText, signature.Any), Macro: "nullif(quote_nullable($1), 'NULL')"},
		},
	},
}

// directive is a stretch of a template, and the % that ends it if verb is not 0.
type directive struct {
	literal          string
	arg              int
	flags            string
	width, precision int // -1 if not given
	verb             byte
}

func (d directive) has(flag string) bool { return strings.Contains(d.flags, flag) }

var directiveSyntax = regexp.MustCompile(`^(?:([1-9]\d{0,5})\$)?([-+ 0,(]*)(\d{0,8})(?:\.(\d{1,3}))?([a-zA-Z%])`)

func parseTemplate(template, _ string) ([]directive, error) {
	if err := checkPatternSize(template); err != nil {
		return nil, err
	}
	var directives []directive
	for {
		literal, rest, found := strings.Cut(template, "%")
		if !found {
			return append(directives, directive{literal: literal}), nil
		}
		parts := directiveSyntax.FindStringSubmatch(rest)
		if parts == nil {
			return nil, invalid("invalid format specifier at %.20q", "%"+rest)
		}
		directives = append(directives, directive{
			literal: literal, arg: numberOr(parts[1]), flags: parts[2],
			width: numberOr(parts[3]), precision: numberOr(parts[4]), verb: parts[5][0],
		})
		template = rest[len(parts[0]):]
	}
}

func numberOr(digits string) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return -1
}

// conversion is how one engine fills in templates.
type conversion struct {
	// convert returns the text of a directive's value, which a client would see as printed.
	convert func(d directive, value types.Value, printed string) (string, error)
	// resumes says that the directive after %2$s takes the third value, and not the next that it would have taken.
	resumes bool
}

func filling(c conversion) []function.Overload {
	return []function.Overload{{
		Signature: signature.Variadic(returnsText, signature.Any), Nulls: function.HandlesNulls, Kernel: c.prepare,
	}}
}

func (c conversion) prepare(call function.Call) (function.Kernel, error) {
	if call.Args[0].Type.Kind != types.KindText {
		return nil, sqlerr.New(sqlerr.DatatypeMismatch, "a template must be text, not %s", call.Args[0].Type)
	}
	templates := column.Compiled[[]directive]{Compile: parseTemplate}
	var formatters []textual.Format
	for _, arg := range call.Args {
		formatters = append(formatters, textual.Formatter(arg.Type, call.Session.Zone))
	}
	return column.Writing(func(w *writer, r row) {
		if r.IsNull(0) {
			w.Null()
			return
		}
		directives, err := templates.Of(r.Text(0), "")
		w.Fail(err)
		c.fill(w, directives, r, formatters)
	}), nil
}

func (c conversion) fill(w *writer, directives []directive, r row, formatters []textual.Format) {
	next := 1
	for _, d := range directives {
		w.Text(d.literal)
		switch {
		case d.verb == 0, !w.Fits(0):
			return
		case d.verb == '%':
			w.Text("%")
			continue
		case d.arg < 0:
			d.arg, next = next, next+1
		case c.resumes:
			next = d.arg + 1
		}
		if d.arg >= len(r.Args) {
			w.Fail(invalid("too few arguments for the template %.100q", r.Text(0)))
			return
		}
		c.write(w, d, r.Args[d.arg], r.At, formatters[d.arg])
	}
}

func (c conversion) write(w *writer, d directive, v *vector.Vector, at int, format textual.Format) {
	var printed []byte
	if !v.IsNull(at) {
		printed = format(nil, v, at)
	}
	converted, err := c.convert(d, v.Value(at), string(printed))
	w.Fail(err)
	padding := int64(d.width) - characters(converted)
	if d.has("-") {
		w.Text(converted)
		w.Repeat(" ", padding)
	} else {
		w.Repeat(" ", padding)
		w.Text(converted)
	}
}

var sqlConversion = conversion{resumes: true, convert: convertSQL}

func convertSQL(d directive, value types.Value, printed string) (string, error) {
	switch {
	case !strings.ContainsRune("sLI", rune(d.verb)) || d.precision >= 0 || strings.Trim(d.flags, "-") != "":
		return "", sqlerr.New(sqlerr.InvalidParameterValue, "format() takes only %%s, %%L and %%I with a width").
			WithHint("printf() formats numbers.")
	case d.verb == 's':
		return printed, nil
	case d.verb == 'I' && value.IsNull():
		return "", sqlerr.New(sqlerr.NullValueNotAllowed, "null values cannot be formatted as an SQL identifier")
	case d.verb == 'I':
		return QuoteName(printed), nil
	case value.IsNull():
		return "NULL", nil
	case strings.Contains(printed, `\`):
		return "E'" + literalEscapes.Replace(printed) + "'", nil
	}
	return "'" + literalEscapes.Replace(printed) + "'", nil
}

var literalEscapes = strings.NewReplacer(`'`, `''`, `\`, `\\`)

var plainName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

// QuoteName leaves a name bare only if the parser would then take it for a column.
func QuoteName(name string) string {
	if plainName.MatchString(name) {
		parsed, _ := parser.ParseExpr(name, dialect.Postgres)
		if _, isColumn := parsed.(*ast.ColumnRef); isColumn {
			return name
		}
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}
