package text

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var numberFormats = []function.Function{
	{
		Name: "format_number", Usage: "format_number(number, places)",
		Description: "A number with commas between thousands, rounded half to even. Negative places give NULL.",
		Example:     "format_number(1234567.891, 2)", Gives: "1,234,567.89",
		Overloads: ofNumbers(writes(formatNumber), count),
	},
	{
		Name: "to_char", Usage: "to_char(number, picture)",
		Description: "A number laid out by a picture: 9 is a digit, 0 a digit even if it is a " +
			"leading zero, . or D the " +
			"point, a comma or G a separator, and S, MI or PR the sign. FM drops padding, and other text stays.",
		Example: "to_char(1234.5, 'FM$9,990.00')", Gives: "$1,234.50", Overloads: ofNumbers(toChar, text),
	},
	{
		Name: "to_char", Aliases: []string{"to_varchar"}, Dialects: function.InSpark, Usage: "to_char(number, picture)",
		Description: "The same as in PostgreSQL, but with no room for a sign unless the picture has S or MI.",
		Example:     "to_char(1234.5, '9,999.99')", Gives: "1,234.50",
		Overloads: macro(`CASE WHEN $2 ~* 'S|MI|PR' THEN to_char($1, $2) ELSE regexp_replace(to_char(abs($1), $2), ' ', '') END`,
			types.Numeric, text),
	},
}

func ofNumbers(kernel function.Prepare, layout types.Type) []function.Overload {
	return slices.Concat(taking(kernel, text, 0, types.Numeric, layout), taking(kernel, text, 0, types.Double, layout))
}

// digitsAt rounds the first argument. A double rounds as its bits say, and is not ok unless it is finite.
func digitsAt(r row, places int, mode decimal.Mode) (n digits, ok bool) {
	if r.Args[0].Type().Kind == types.KindDouble {
		value := vector.Values[float64](r.Args[0])[r.At]
		return digitsOf(strconv.FormatFloat(value, 'f', places, 64)), !math.IsNaN(value) && !math.IsInf(value, 0)
	}
	value := vector.Values[decimal.Numeric](r.Args[0])[r.At]
	if extra := value.Scale - int64(places); extra > 0 {
		value = decimal.Numeric{Coefficient: value.Coefficient.Shorten(extra, mode), Scale: int64(places)}
	}
	return digitsOf(value.String()).rounded(places), true
}

func formatNumber(w *writer, r row) {
	switch places := r.Int(1); {
	case places < 0:
		w.Null()
	case places > decimal.MaxScale:
		w.Fail(invalid("a number has at most %d places", decimal.MaxScale))
	default:
		n, _ := digitsAt(r, int(places), decimal.HalfEven)
		w.Text(withThousands(n.String()))
	}
}

// picture is a parsed layout of to_char.
type picture struct {
	cells         []cell
	whole, places int // the digits before and after the point
	firstZero     int // the digit from which leading zeros show
	shownPlaces   int // the places that show even if they are trailing zeros
	point, tight  bool
	sign          string // S or PR beside the digits, MI where its cell is, or nothing for a blank or minus in front
	signFollows   bool
}

// cell is a digit ("9"), the point, a comma or "MI", or otherwise a literal.
type cell struct{ code, literal string }

var pictureCodes = []string{
	"FM", "MI", "PR", "PL", "SG", "RN", "TH", "EEEE", "9", "0", ".", "D", ",", "G", "S", "L", "V",
}

func parsePicture(source, _ string) (*picture, error) {
	if len(source) > decimal.MaxScale {
		return nil, sqlerr.New(sqlerr.ProgramLimitExceeded, "a picture is longer than %d bytes", decimal.MaxScale)
	}
	p := &picture{firstZero: math.MaxInt}
	for source != "" {
		known := slices.IndexFunc(pictureCodes, func(code string) bool {
			return strings.HasPrefix(source, code) || strings.HasPrefix(source, strings.ToLower(code))
		})
		if known >= 0 {
			if err := p.add(pictureCodes[known]); err != nil {
				return nil, err
			}
			source = source[len(pictureCodes[known]):]
			continue
		}
		literal, rest := source[:advance(source, 1)], source[advance(source, 1):]
		if literal == `"` {
			literal, rest, _ = strings.Cut(rest, `"`)
		}
		p.cells, source = append(p.cells, cell{literal: literal}), rest
	}
	if p.places == 0 {
		p.cells = slices.DeleteFunc(p.cells, func(c cell) bool { return c.code == "." })
	}
	return p, nil
}

func (p *picture) add(code string) error {
	switch code {
	case "FM":
		p.tight = true
	case "9", "0":
		p.addDigit(code == "0")
	case ",", "G":
		p.cells = append(p.cells, cell{code: ","})
	case ".", "D":
		if p.point {
			return sqlerr.New(sqlerr.SyntaxError, "multiple decimal points")
		}
		p.point, p.cells = true, append(p.cells, cell{code: "."})
	case "S", "MI", "PR":
		if p.sign != "" {
			return sqlerr.New(sqlerr.SyntaxError, "cannot use %q and %q together", p.sign, code)
		}
		p.sign, p.signFollows = code, p.whole > 0 || p.point
		if code == "MI" {
			p.cells = append(p.cells, cell{code: code})
		}
	default:
		return sqlerr.Unsupported("%s in the picture of a number", code)
	}
	return nil
}

func (p *picture) addDigit(zero bool) {
	p.cells = append(p.cells, cell{code: "9"})
	if p.point {
		p.places++
		if zero {
			p.shownPlaces = p.places
		}
		return
	}
	if zero {
		p.firstZero = min(p.firstZero, p.whole)
	}
	p.whole++
}

func toChar(function.Call) (function.Kernel, error) {
	pictures := column.Compiled[*picture]{Compile: parsePicture}
	return column.Writing(func(w *writer, r row) {
		p, err := pictures.Of(r.Text(1), "")
		if err != nil {
			w.Fail(err)
			return
		}
		n, finite := digitsAt(r, p.places, decimal.HalfAway)
		p.write(w, p.figures(n, finite), n.negative)
	}), nil
}

// figures returns a byte for each digit of the picture: a digit, # if the number does not fit, or a blank.
func (p *picture) figures(n digits, finite bool) string {
	if p.tight {
		n.fraction = n.fraction[:max(len(strings.TrimRight(n.fraction, "0")), min(p.shownPlaces, len(n.fraction)))]
	}
	if !finite || len(n.whole) > p.whole {
		return strings.Repeat("#", p.whole+p.places)
	}
	if n.whole == "0" && n.fraction != "" {
		n.whole = ""
	}
	missing := p.whole - len(n.whole)
	blanks := min(missing, p.firstZero)
	return strings.Repeat(" ", blanks) + strings.Repeat("0", missing-blanks) + n.whole + n.fraction +
		strings.Repeat(" ", p.places-len(n.fraction))
}

// signs returns what goes before the first digit, after the last, and in the cell of MI.
func (p *picture) signs(negative bool) (before, after, inCell string) {
	minus, plusOrMinus, opening, closing := " ", "+", " ", " "
	if negative {
		minus, plusOrMinus, opening, closing = "-", "-", "<", ">"
	}
	switch {
	case p.sign == "MI":
		return "", "", minus
	case p.sign == "PR":
		return opening, closing, ""
	case p.sign == "S" && p.signFollows:
		return "", plusOrMinus, ""
	case p.sign == "S":
		return plusOrMinus, "", ""
	}
	return minus, "", ""
}

func (p *picture) write(w *writer, figures string, negative bool) {
	put := func(piece string) {
		if !p.tight || piece != " " {
			w.Text(piece)
		}
	}
	before, after, inCell := p.signs(negative)
	started := false
	for _, c := range p.cells {
		switch {
		case c.code == "":
			w.Text(c.literal)
		case c.code == "MI":
			put(inCell)
		case c.code == "," && started:
			put(",")
		case c.code == ",":
			put(" ")
		default:
			piece := "."
			if c.code == "9" {
				piece, figures = figures[:1], figures[1:]
			}
			if !started && piece != " " {
				put(before)
				started = true
			}
			put(piece)
			if figures == "" {
				put(after)
			}
		}
	}
}
