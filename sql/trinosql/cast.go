package trinosql

import (
	"fmt"
	"slices"

	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

const plainCast = "CAST($1 AS $T)"

func (r *rendering) cast(value term, from, to types.Type, rounding types.Rounding) term {
	exact := from.IsNumber() && !from.IsFloat()
	switch {
	case kindWords[from.Kind] == "text" && kindWords[to.Kind] == "text":
		return value
	case to.Kind == types.KindNumeric && exact:
		return asNumeric(value, from)
	case to.Kind == types.KindNumeric && from.IsFloat():
		rounded := r.cast(value, from, types.Decimal(decimal.MaxDigits, quotientScale), rounding)
		return term{sql: rounded.sql, numeric: numeric{scale: quotientScale}}
	case from.Kind == types.KindUnknown && to.Kind != types.KindNumeric:
		from = types.Text
	case from.Kind == types.KindTimestampTZ && to.Kind != types.KindText:
		value, from = term{sql: r.wallClock(value.sql)}, types.Timestamp
	case to.Kind == types.KindTimestampTZ && (from.Kind == types.KindDate || from.Kind == types.KindTimestamp):
		return term{sql: r.instant(castTo(value.sql, types.Timestamp))}
	}
	template := castTemplate(from, to, rounding)
	if template == "" || from.Kind == types.KindNumeric && to.Kind == types.KindText && !value.fixed {
		panic(Refuse("a cast from %s to %s", from, to))
	}
	return term{sql: r.fill(template, to, value.sql)}
}

// castTemplate returns nothing for a cast that Trino cannot do alike.
func castTemplate(from, to types.Type, rounding types.Rounding) string {
	switch {
	case from.Kind == types.KindText:
		return parseTemplate(to)
	case to.Kind == types.KindText:
		return printTemplates[kindWords[from.Kind]]
	case from.IsNumber() && to.IsNumber():
		return numberTemplate(from, to, rounding)
	case from.Kind == types.KindTimestamp && to.Kind == types.KindTime: // Trino's cast is a second off before 1970
		return "CAST(substring(" + printed + ", -15) AS $T)"
	case from.Kind == types.KindBoolean && to.IsInteger(), from.IsInteger() && to.Kind == types.KindBoolean,
		from.Kind == types.KindDate && to.Kind == types.KindTimestamp,
		from.Kind == types.KindTimestamp && typeNames[to.Kind] != "":
		return plainCast
	case from.IsNested() && from.Kind == to.Kind && slices.EqualFunc(from.Fields, to.Fields, func(a, b types.Field) bool {
		return typeName(a.Type) == typeName(b.Type) || castTemplate(a.Type, b.Type, rounding) == plainCast
	}):
		return plainCast
	}
	return ""
}

func numberTemplate(from, to types.Type, rounding types.Rounding) string {
	switch {
	case to.IsInteger() && !from.IsInteger() && rounding == types.RoundTowardZero:
		return "CAST(CAST(truncate($1) AS bigint) AS $T)"
	case to.IsInteger() && from.IsFloat() && rounding == types.RoundNearest:
		return "CAST(CAST(" + halfToEven + " AS bigint) AS $T)"
	case to.IsInteger() && from.IsFloat():
		return "CAST(CAST($1 AS bigint) AS $T)"
	case to.Kind == types.KindDecimal && from.Kind == types.KindDouble && rounding == types.RoundNearest: // only the digits that every double has right
		return "CAST(IF($1 IS NOT NULL, format('%.14e', $1)) AS $T)"
	case to.Kind == types.KindDecimal && from.Kind == types.KindReal && rounding == types.RoundNearest:
		return "CAST(IF($1 IS NOT NULL, format('%.5e', $1)) AS $T)"
	}
	return plainCast
}

const printed = "CAST($1 AS varchar)"

var printTemplates = map[string]string{
	"bool": printed, "int": printed, "decimal": printed, "numeric": printed,
	"date":      withinYears(printed),
	"time":      "trim(TRAILING '.' FROM trim(TRAILING '0' FROM " + printed + "))",
	"timestamp": withinYears("trim(TRAILING '.' FROM trim(TRAILING '0' FROM " + printed + "))"),
}

func withinYears(template string) string {
	return "IF(year($1) NOT BETWEEN 1 AND 9999, " + giveUp("printing a date before the year 1 or after 9999") +
		", " + template + ")"
}

// spelling has the texts that both engines read alike, and those that tarn might read where Trino does not.
type spelling struct {
	plain, possible string
	invalid         sqlerr.Code
}

const (
	plainDecimal   = `[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)`
	possibleNumber = `(?i)\A\s*[+-]?([0-9.][0-9a-fxop_.+-]*|inf.*|nan)\s*\z`
	plainDate      = `[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}`
	possibleMoment = `(?i)[0-9]|epoch|now|today|tomorrow|yesterday|infinity`
)

var spellings = map[string]spelling{
	"int":     {`[+-]?[0-9]+`, `(?i)\A\s*[+-]?[0-9][0-9a-fxo_]*\s*\z`, sqlerr.InvalidTextRepresentation},
	"decimal": {plainDecimal, possibleNumber, sqlerr.InvalidTextRepresentation},
	"double":  {plainDecimal + `([eE][+-]?[0-9]{1,2})?`, possibleNumber, sqlerr.InvalidTextRepresentation},
	"bool":    {`true|false|t|f|1|0|TRUE|FALSE`, `(?i)\A\s*[tfyno01][a-z]*\s*\z`, sqlerr.InvalidTextRepresentation},
	"date":    {plainDate, possibleMoment, sqlerr.InvalidDatetimeFormat},
	"timestamp": {
		plainDate + `( ([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9](\.[0-9]{1,6})?)?)?`,
		possibleMoment, sqlerr.InvalidDatetimeFormat,
	},
}

func parseTemplate(to types.Type) string {
	s, ok := spellings[kindWords[to.Kind]]
	if !ok {
		return ""
	}
	return fmt.Sprintf(`CASE WHEN regexp_like($1, '\A *(%s) *\z') THEN CAST(trim($1) AS $T) WHEN regexp_like($1, '%s') THEN %s `+
		"WHEN $1 IS NOT NULL THEN %s END", s.plain, s.possible,
		giveUp("reading an unusual spelling of "+to.Kind.String()),
		raise(s.invalid, "invalid input syntax for type "+to.Kind.String()))
}
