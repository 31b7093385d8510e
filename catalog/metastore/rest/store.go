// Package rest is a client of Iceberg's REST catalog. The server writes the metadata files, from a commit's updates.
package rest

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// openTimeout is how long a silent server is waited for at the start.
const openTimeout = 8 * time.Second

// Config says how to reach a catalog. Only URL is required.
type Config struct {
	// URL is what comes before /v1/.
	URL string
	// Warehouse chooses among the server's catalogs.
	Warehouse string
	// Token is a bearer token.
	Token string
	// Credential is OAuth2 client credentials, as "id:secret" or the secret alone.
	Credential string
}

type store struct {
	*client
	root string // the URL up to and including the prefix
	// separator joins the levels of a schema's name in a URL. It is already escaped.
	separator string
	// endpoints is what the server says that it has. Older servers say nothing, and are tried.
	endpoints []string
}

// Open asks the server for its configuration.
func Open(ctx context.Context, config Config) (metastore.Store, error) {
	base := strings.TrimSuffix(config.URL, "/") + "/v1/"
	c, err := newClient(base, config)
	if err != nil {
		return nil, err
	}
	query := ""
	if config.Warehouse != "" {
		query = "?warehouse=" + escape(config.Warehouse)
	}
	type serverConfig struct {
		Defaults  map[string]string `json:"defaults"`
		Overrides map[string]string `json:"overrides"`
		Endpoints []string          `json:"endpoints"`
	}
	opening, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	server, err := get[serverConfig](opening, c, base+"config"+query)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = sqlerr.New(sqlerr.ConnectionFailure, "the REST catalog at %s did not answer", c.host)
	}
	if err != nil {
		c.http.CloseIdleConnections()
		return nil, err
	}
	setting := func(key string) string { return cmp.Or(server.Overrides[key], server.Defaults[key]) }
	return &store{
		client:    c,
		root:      strings.TrimSuffix(base+strings.Trim(setting("prefix"), "/"), "/"),
		separator: cmp.Or(setting("namespace-separator"), "%1F"),
		endpoints: server.Endpoints,
	}, nil
}

func newClient(base string, config Config) (*client, error) {
	baseURL, err := parseURL(base, "the catalog's URL")
	if err != nil {
		return nil, err
	}
	tokenURL, err := parseURL(base+"oauth/tokens", "the OAuth2 token URL")
	if err != nil {
		return nil, err
	}
	httpClient := &http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: time.Minute},
		Timeout:   requestTimeout,
		// A redirect would turn a commit into a GET, whose success would pass for the commit's.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	auth := &authenticator{http: httpClient, tokenURL: tokenURL, current: strings.TrimSpace(config.Token)}
	if config.Credential != "" {
		auth.credentials = url.Values{
			"grant_type":    {"client_credentials"},
			"scope":         {"catalog"},
			"client_secret": {config.Credential},
		}
		if id, secret, ok := strings.Cut(config.Credential, ":"); ok {
			auth.credentials.Set("client_id", id)
			auth.credentials.Set("client_secret", secret)
		}
	}
	return &client{http: httpClient, host: baseURL.Host, auth: auth}, nil
}

// parseURL does not repeat a bad URL, which may hold a password.
func parseURL(text, what string) (*url.URL, error) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil ||
		strings.ContainsAny(text, "?#") {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "%s is not valid", what).
			WithHint("Write http(s)://host:port/path, with no user and no query.")
	}
	return parsed, nil
}

func (s *store) WritesMetadata() bool { return true }

func (s *store) Close() error {
	s.http.CloseIdleConnections()
	return nil
}

// mayHave reports whether an endpoint, spelled as in the specification, is worth trying.
func (s *store) mayHave(endpoint string) bool {
	return len(s.endpoints) == 0 || slices.Contains(s.endpoints, endpoint)
}

func (s *store) mayHaveViews() bool {
	return s.mayHave("GET /v1/{prefix}/namespaces/{namespace}/views/{view}")
}

// escape is stricter than url.PathEscape, since Java's servers read a plus as a space even in a path.
func escape(text string) string {
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
}
