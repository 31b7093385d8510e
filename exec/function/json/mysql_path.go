package json

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// mysqlPath is a path as MySQL reads it. Unlike the others it has wildcards, and tells a key from an index.
type mysqlPath []mysqlStep

type mysqlStep struct {
	inArray, wildcard bool
	key               string
	index             int64 // from the end if negative
}

// The groups are a bare key, a quoted key, an index, and the word last with its distance.
var mysqlStepSyntax = regexp.MustCompile(
	`^\s*(?:\.(\*|[^.\[\]*"\s]+)|\.("(?:[^"\\]|\\.)*")|\[\s*(?:(\*|\d{1,9})|(last)(?:\s*-\s*(\d{1,9}))?)\s*\])\s*`)

func parseMySQLPath(source, _ string) (path mysqlPath, err error) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(source), "$")
	for ok && rest != "" {
		parts := mysqlStepSyntax.FindStringSubmatch(rest)
		if ok = parts != nil; !ok {
			break
		}
		step := mysqlStep{inArray: parts[3]+parts[4] != "", wildcard: parts[1]+parts[3] == "*", key: parts[1]}
		step.index, _ = strconv.ParseInt(parts[3]+parts[5], 10, 64)
		if parts[4] != "" {
			step.index = -1 - step.index
		}
		if parts[2] != "" {
			step.key = gjson.Parse(parts[2]).Str
		}
		path, rest = append(path, step), rest[len(parts[0]):]
	}
	switch {
	case ok:
		return path, nil
	case strings.Contains(rest, "*") || strings.Contains(rest, " to "):
		return nil, sqlerr.Unsupported("a JSON path with ** or a range, such as %.100q,", source)
	}
	return nil, sqlerr.New(sqlerr.InvalidParameterValue, "invalid JSON path %.100q", source).
		WithHint(`A path looks like $.trips[0]."fare amount".`)
}

func (p mysqlPath) hasWildcard() bool {
	return slices.ContainsFunc(p, func(step mysqlStep) bool { return step.wildcard })
}

// find appends the values at the path.
func (p mysqlPath) find(found []gjson.Result, value gjson.Result) []gjson.Result {
	if !value.Exists() {
		return found
	}
	if len(p) == 0 {
		return append(found, value)
	}
	switch step, rest := p[0], p[1:]; {
	case step.wildcard:
		if value.Type == gjson.JSON && value.IsArray() == step.inArray {
			for _, child := range value.ForEach {
				found = rest.find(found, child)
			}
		}
		return found
	case !step.inArray:
		return rest.find(found, firstCounts.member(value, step.key))
	case step.meansItself(value):
		return p.pastItself(value).find(found, value)
	default:
		return rest.find(found, element(value, step.index))
	}
}

// meansItself reports whether the step takes a value that is no array as the array of just itself.
func (s mysqlStep) meansItself(value gjson.Result) bool {
	return s.inArray && !s.wildcard && !value.IsArray() && (s.index == 0 || s.index == -1)
}

// pastItself drops the leading steps that stay at value, so that recursion is no deeper than the document.
func (p mysqlPath) pastItself(value gjson.Result) mysqlPath {
	for len(p) > 0 && p[0].meansItself(value) {
		p = p[1:]
	}
	return p
}

// spaced returns JSON as MySQL prints it, with a space after each comma and colon and no other.
func spaced(document string) string {
	var out strings.Builder
	inString, escaped := false, false
	for _, c := range []byte(document) {
		switch {
		case inString:
			out.WriteByte(c)
			inString, escaped = escaped || c != '"', !escaped && c == '\\'
		case c == ',' || c == ':':
			out.WriteByte(c)
			out.WriteByte(' ')
		case c > ' ':
			out.WriteByte(c)
			inString = c == '"'
		}
	}
	return out.String()
}
