package textual

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tarn-sql/tarn/sql/decimal"
)

// JSONNode is a parsed JSON value.
type JSONNode struct {
	Kind JSONKind
	// Text is a string's contents, or the spelling of another scalar.
	Text  string
	Key   string // in the object that holds the node
	Parts []JSONNode
}

// JSONKind tells apart the JSON values that are written differently.
type JSONKind uint8

// The kinds of node.
const (
	JSONWord JSONKind = iota // true, false or null
	JSONNumber
	JSONString
	JSONArray
	JSONObject
)

// ReadJSON parses a text that is known to be JSON, which also bounds its depth. The node borrows from it.
func ReadJSON(text string) JSONNode {
	node, _ := readNode(text)
	return node
}

func readNode(text string) (node JSONNode, rest string) {
	const between = spaces + ",:"
	switch text = strings.TrimLeft(text, between); text[0] {
	case '"':
		return readString(text)
	case '[':
		node.Kind = JSONArray
	case '{':
		node.Kind = JSONObject
	default:
		end := strings.IndexAny(text, spaces+",]}")
		if end < 0 {
			end = len(text)
		}
		node.Text = text[:end]
		if text[0] <= '9' {
			node.Kind = JSONNumber
		}
		return node, text[end:]
	}
	for rest = strings.TrimLeft(text[1:], between); rest[0] != ']' && rest[0] != '}'; rest = strings.TrimLeft(rest, between) {
		var key, part JSONNode
		if node.Kind == JSONObject {
			key, rest = readString(rest)
		}
		part, rest = readNode(rest)
		part.Key = key.Text
		node.Parts = append(node.Parts, part)
	}
	return node, rest[1:]
}

func readString(text string) (node JSONNode, rest string) {
	end := 1
	for ; text[end] != '"'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	contents := text[1:end]
	if strings.Contains(contents, `\`) {
		_ = json.Unmarshal([]byte(text[:end+1]), &contents) // it is valid
	}
	return JSONNode{Kind: JSONString, Text: contents}, text[end+1:]
}

// IsNull reports whether n is JSON's null.
func (n JSONNode) IsNull() bool { return n.Kind == JSONWord && n.Text == "null" }

// Sorted orders the members of every object, in place, and keeps only the last of each key.
func (n JSONNode) Sorted(order func(a, b string) int) JSONNode {
	for i := range n.Parts {
		n.Parts[i] = n.Parts[i].Sorted(order)
	}
	if n.Kind == JSONObject {
		slices.Reverse(n.Parts)
		slices.SortStableFunc(n.Parts, func(a, b JSONNode) int { return order(a.Key, b.Key) })
		n.Parts = slices.CompactFunc(n.Parts, func(a, b JSONNode) bool { return a.Key == b.Key })
	}
	return n
}

// CompareJSONBKeys is the order of jsonb's keys: the shorter first.
func CompareJSONBKeys(a, b string) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

// Normalized puts n, in place, into the form of jsonb.
func (n JSONNode) Normalized() JSONNode { return n.withPlainNumbers().Sorted(CompareJSONBKeys) }

// withPlainNumbers writes out exponents. A number that no decimal holds stays as it is.
func (n JSONNode) withPlainNumbers() JSONNode {
	for i := range n.Parts {
		n.Parts[i] = n.Parts[i].withPlainNumbers()
	}
	if n.Kind == JSONNumber && len(n.Text) <= decimal.MaxDigits && strings.ContainsAny(n.Text, "-eE") {
		if number, err := decimal.Parse(n.Text); err == nil && number.Scale <= decimal.MaxDigits {
			n.Text = number.String()
		}
	}
	return n
}

// JSONStyle is what stands between the parts of a document.
type JSONStyle struct{ Comma, Colon string }

// The styles of jsonb, and of JSON without white space.
var (
	JSONBStyle   = JSONStyle{Comma: ", ", Colon: ": "}
	CompactStyle = JSONStyle{Comma: ",", Colon: ":"}
)

// Append appends the text of n.
func (n JSONNode) Append(buf []byte, style JSONStyle) []byte {
	brackets := "[]"
	switch n.Kind {
	case JSONWord, JSONNumber:
		return append(buf, n.Text...)
	case JSONString:
		return AppendJSONString(buf, []byte(n.Text))
	case JSONObject:
		brackets = "{}"
	}
	buf = append(buf, brackets[0])
	for i, part := range n.Parts {
		if i > 0 {
			buf = append(buf, style.Comma...)
		}
		if n.Kind == JSONObject {
			buf = append(AppendJSONString(buf, []byte(part.Key)), style.Colon...)
		}
		buf = part.Append(buf, style)
	}
	return append(buf, brackets[1])
}
