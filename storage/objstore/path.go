package objstore

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tarn-sql/tarn/sql/sqlerr"
)

var urlStart = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]+)://`)

// splitScheme returns a path's scheme, in lower case and empty for a plain path, and what follows it.
func splitScheme(path string) (scheme, rest string) {
	if match := urlStart.FindStringSubmatch(path); match != nil {
		return strings.ToLower(match[1]), path[len(match[0]):]
	}
	if strings.HasPrefix(path, "file:/") { // as Hadoop writes it
		return "file", path[len("file:"):]
	}
	return "", path
}

// IsS3 reports whether path is an s3://, s3a:// or s3n:// URL.
func IsS3(path string) bool {
	scheme, _ := splitScheme(path)
	return scheme == "s3" || scheme == "s3a" || scheme == "s3n"
}

// localPath returns the clean, absolute form of a path on the local disk.
func localPath(path string) (string, error) {
	scheme, rest := splitScheme(path)
	switch {
	case scheme != "" && scheme != "file":
		return "", sqlerr.Unsupported("the path scheme %q", scheme).WithHint("Use a local path or an s3:// URL.")
	case scheme == "file" && strings.HasPrefix(rest, "localhost/"):
		rest = strings.TrimPrefix(rest, "localhost")
	case scheme == "file" && !strings.HasPrefix(rest, "/"):
		return "", sqlerr.Unsupported("a file:// URL with a host").WithHint("Write file:///folder/name.")
	}
	return filepath.Abs(rest)
}

// Canonical returns one spelling for the spellings of a path, for comparing: s3:// for s3a:// and s3n://, and a clean
// absolute path for a local one, with forward slashes on Windows too. It does not follow links.
func Canonical(path string) string {
	if IsS3(path) {
		_, rest := splitScheme(path)
		return "s3://" + rest
	}
	if local, err := localPath(path); err == nil {
		return filepath.ToSlash(local)
	}
	return path
}

// Join appends names to a folder. Unlike path.Join, it leaves the slashes of a URL alone.
func Join(folder string, names ...string) string {
	for _, name := range names {
		if folder != "" && !strings.HasSuffix(folder, "/") {
			folder += "/"
		}
		folder += name
	}
	return folder
}

// Within reports whether a path is a folder or lies beneath it, however the two are spelled.
func Within(path, folder string) bool {
	return strings.HasPrefix(Canonical(path)+"/", strings.TrimSuffix(Canonical(folder), "/")+"/")
}
