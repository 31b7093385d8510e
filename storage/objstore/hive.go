package objstore

import (
	"iter"
	"net/url"
	"path"
	"strings"
	"unicode/utf8"
)

// HiveNull is the value by which a key=value folder stands for NULL.
const HiveNull = "__HIVE_DEFAULT_PARTITION__"

// HiveFolders gives the keys and values of the key=value folders in a file's path, outermost first.
func HiveFolders(file string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for folder := range strings.SplitSeq(path.Dir(file), "/") {
			if key, value, ok := strings.Cut(folder, "="); ok && key != "" && !yield(unescape(key), unescape(value)) {
				return
			}
		}
	}
}

// unescape leaves alone a name that is not validly escaped, such as 100%.
func unescape(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil && utf8.ValidString(unescaped) {
		return unescaped
	}
	return name
}
