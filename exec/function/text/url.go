package text

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/storage/vector"
)

const exampleURL = "'https://example.com:8443/trips?zone=a%20b#top'"

var urls = []function.Function{
	{
		Name: "url_encode", Usage: "url_encode(text)", Description: "Escapes a text as an HTML form does.",
		Example: "url_encode('a b&é')", Gives: "a+b%26%C3%A9", Overloads: taking(writes(urlEncode), text, 0, text),
	},
	{
		Name: "url_decode", Usage: "url_decode(text)", Description: "The opposite of url_encode.",
		Example: "url_decode('a+b%26')", Gives: "a b&",
		Overloads: taking(writes(func(w *writer, r row) { urlDecode(w, r.Text(0)) }), text, 0, text),
	},
	{
		Name: "parse_url", Usage: "parse_url(url, part [, parameter])",
		Description: "The PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, QUERY, FILE or REF of a URL, or " +
			"one parameter of its " +
			"QUERY, as it is written. A missing part or an invalid URL gives NULL.",
		Example: "parse_url(" + exampleURL + ", 'QUERY', 'zone')", Gives: "a%20b",
		Overloads: taking(ofURL(writeURLPart), text, 1, text, text, text),
	},
	urlExtractor("protocol", "https", func(u *url.URL) string { return u.Scheme }),
	urlExtractor("host", "example.com", hostOf),
	urlExtractor("path", "/trips", func(u *url.URL) string { return u.Path }),
	urlExtractor("query", "zone=a b", func(u *url.URL) string {
		if query, err := url.PathUnescape(u.RawQuery); err == nil {
			return query
		}
		return u.RawQuery
	}),
	urlExtractor("fragment", "top", func(u *url.URL) string { return u.Fragment }),
	{
		Name: "url_extract_parameter", Usage: "url_extract_parameter(url, name)",
		Description: "The first value of a parameter in a URL's query, decoded, or NULL.",
		Example:     "url_extract_parameter(" + exampleURL + ", 'zone')", Gives: "a b",
		Overloads: taking(ofURL(func(w *writer, u *url.URL, r row) {
			value, found := parameter(u, r.Text(1))
			urlDecode(w, value)
			if !found {
				w.Null()
			}
		}), text, 0, text, text),
	},
	{
		Name: "url_extract_port", Usage: "url_extract_port(url)", Description: "The port of a URL, or NULL.",
		Example: "url_extract_port(" + exampleURL + ")", Gives: "8443",
		Overloads: taking(function.Stateless(column.Appending(urlPort)), count, 0, text),
	},
}

func urlEncode(w *writer, r row) {
	for _, b := range r.Bytes(0) {
		switch {
		case 'a' <= b|0x20 && b|0x20 <= 'z', strings.IndexByte("0123456789-_.*", b) >= 0:
			w.Rune(rune(b))
		case b == ' ':
			w.Text("+")
		default:
			w.Bytes([]byte{'%', upperHexDigits[b>>4], upperHexDigits[b&15]})
		}
	}
}

func urlDecode(w *writer, s string) {
	decoded, err := url.QueryUnescape(s)
	if err != nil {
		w.Fail(invalid("cannot decode %.100q: %w", s, err))
	}
	writeValid(w, decoded)
}

func ofURL(step func(w *writer, u *url.URL, r row)) function.Prepare {
	return writes(func(w *writer, r row) {
		if u, err := url.Parse(r.Text(0)); err == nil && !strings.Contains(r.Text(0), " ") {
			step(w, u, r)
		} else {
			w.Null()
		}
	})
}

func urlExtractor(name, gives string, part func(*url.URL) string) function.Function {
	return function.Function{
		Name: "url_extract_" + name, Usage: "url_extract_" + name + "(url)",
		Description: "The " + name + " of a URL, which may be empty, or NULL for an invalid URL.",
		Example:     "url_extract_" + name + "(" + exampleURL + ")", Gives: gives,
		Overloads: taking(ofURL(func(w *writer, u *url.URL, _ row) {
			w.Text(strings.ToValidUTF8(part(u), "\uFFFD"))
		}), text, 0, text),
	}
}

// hostOf keeps the brackets of an IPv6 address.
func hostOf(u *url.URL) string { return strings.TrimSuffix(u.Host, ":"+u.Port()) }

func parameter(u *url.URL, name string) (string, bool) {
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		if key, value, _ := strings.Cut(pair, "="); key == name {
			return value, true
		}
	}
	return "", false
}

var urlParts = map[string]func(*url.URL) string{
	"PROTOCOL":  func(u *url.URL) string { return u.Scheme },
	"AUTHORITY": func(u *url.URL) string { return strings.TrimPrefix(u.User.String()+"@"+u.Host, "@") },
	"USERINFO":  func(u *url.URL) string { return u.User.String() },
	"HOST":      hostOf,
	"PATH":      (*url.URL).EscapedPath,
	"QUERY":     func(u *url.URL) string { return u.RawQuery },
	"FILE":      func(u *url.URL) string { return strings.TrimSuffix(u.EscapedPath()+"?"+u.RawQuery, "?") },
	"REF":       (*url.URL).EscapedFragment,
}

func writeURLPart(w *writer, u *url.URL, r row) {
	value, found := "", false
	switch name := r.Text(1); {
	case len(r.Args) == 3 && name == "QUERY":
		value, found = parameter(u, r.Text(2))
	case len(r.Args) == 2 && urlParts[name] != nil:
		value = urlParts[name](u)
		found = value != "" || name == "PATH" || name == "FILE"
	}
	w.Text(strings.ToValidUTF8(value, "\uFFFD"))
	if !found {
		w.Null()
	}
}

func urlPort(r row, out *vector.Vector) error {
	if u, err := url.Parse(r.Text(0)); err == nil {
		if port, err := strconv.ParseInt(u.Port(), 10, 32); err == nil {
			vector.Append(out, port)
			return nil
		}
	}
	out.AppendNull()
	return nil
}
