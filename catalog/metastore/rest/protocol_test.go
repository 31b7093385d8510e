package rest_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/apache/iceberg-go/view"

	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/catalog/metastore/rest"
)

const hangUp = "000 "

// script maps "METHOD URI" to a status, a space and a body. Anything else does not exist.
type script map[string]string

// serve opens a store on a scripted server. sent returns the body of each request of a kind.
func serve(t *testing.T, answers script) (store metastore.Store, sent func(request string) []string) {
	var mutex sync.Mutex
	bodies := map[string][]string{}
	if answers["GET /v1/config"] == "" {
		answers["GET /v1/config"] = "200 {}"
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request := r.Method + " " + r.RequestURI
		body, _ := io.ReadAll(r.Body)
		mutex.Lock()
		bodies[request] = append(bodies[request], string(body))
		mutex.Unlock()
		answer, ok := answers[request]
		if !ok {
			answer = `404 {"error": {"type": "NoSuchTableException"}}`
		}
		if answer == hangUp {
			panic(http.ErrAbortHandler)
		}
		status, _ := strconv.Atoi(answer[:3])
		w.Header().Set("Location", "/v1/config")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, answer[4:])
	}))
	t.Cleanup(server.Close)
	return open(t, rest.Config{URL: server.URL}), func(request string) []string {
		mutex.Lock()
		defer mutex.Unlock()
		return bodies[request]
	}
}

func wantMentions(t *testing.T, bodies []string, mentions ...string) {
	t.Helper()
	for _, mention := range mentions {
		if len(bodies) != 1 || !strings.Contains(bodies[0], mention) {
			t.Errorf("sent %q, want one request with %s", bodies, mention)
		}
	}
}

func TestListingsFollowPrefixPagesAndLevels(t *testing.T) {
	const namespaces = "GET /v1/p/q/namespaces"
	store, _ := serve(t, script{
		"GET /v1/config":                       `200 {"defaults": {"prefix": "no"}, "overrides": {"prefix": "p/q"}}`,
		namespaces + "?pageToken=":             `200 {"namespaces": [["z"]], "next-page-token": "a&b"}`,
		namespaces + "?pageToken=a%26b":        `200 {"namespaces": [], "next-page-token": "c"}`,
		namespaces + "?pageToken=c":            `200 {"namespaces": [["s"]], "next-page-token": null}`,
		namespaces + "?parent=s&pageToken=":    `200 {"namespaces": [["s", "x +?"]]}`,
		namespaces + "/z/tables?pageToken=":    `200 {"next-page-token": "1"}`,
		namespaces + "/z/tables?pageToken=1":   `200 {"next-page-token": "1"}`,
		namespaces + "/s/tables?pageToken=":    `200 {"identifiers": [{"name": "b"}]}`,
		namespaces + "/s/views?pageToken=":     `200 {"identifiers": [{"name": "a"}]}`,
		namespaces + "/s%1Fx%20%2B%3F/views/v": `200 {"metadata-location": "m"}`,
	})
	want(t, shown(store.ListSchemas(t.Context())), "[s s.x +? z]")
	want(t, shown(store.List(t.Context(), "s")), "[{s.a true } {s.b false }]")
	want(t, shown(store.List(t.Context(), "z")), "58030")
	want(t, shown(store.Load(t.Context(), metastore.Name{Schema: "s.x +?", Table: "v"})), "{m true}")
	want(t, shown(store.Load(t.Context(), metastore.Name{Schema: "s", Table: ".."})), "42602")
}

func TestCommitIsSentOnceAndItsOutcomeClassified(t *testing.T) {
	const path = " /v1/namespaces/s/tables/a"
	for answer, code := range map[string]string{
		"200 {}": "ok", "409 {}": "40001", "500 {}": "40003", "504 <html>": "40003", hangUp: "40003",
		"400 {}": "22023", "403 {}": "42501", "429 {}": "58030", "302 {}": "58030",
	} {
		store, sent := serve(t, script{"GET" + path: `200 {"metadata-location": "1"}`, "POST" + path: answer})
		want(t, answer+outcome(store.Commit(t.Context(), swap{Name: a, From: "1", To: "2"})), answer+code)
		wantMentions(t, sent("POST"+path), `"requirements":[]`)
	}
}

func TestSeveralTablesCommitInOneRequest(t *testing.T) {
	const commit = "POST /v1/transactions/commit"
	store, sent := serve(t, script{
		"GET /v1/namespaces/s": "200 {}", "GET /v1/namespaces/s/tables/a": `200 {"metadata-location": "1"}`,
		commit: "204 ", "POST /v1/tables/rename": "204 ", "POST /v1/namespaces/s/register": "200 {}",
	})
	check(t, store.Commit(t.Context(), swap{Name: a, From: "1", To: "2"}, creation(b)))
	want(t, outcome(store.Commit(t.Context(), swap{Name: a, From: "1"}, creation(a))), "0A000")
	wantMentions(t, sent(commit), `"table-changes"`, `"name":"a"`, `"name":"b"`, "assert-create")
	check(t, store.(metastore.Renamer).Rename(t.Context(), a, b))
	wantMentions(t, sent("POST /v1/tables/rename"), `"destination":{"namespace":["s"],"name":"b"}`)
	check(t, store.Commit(t.Context(), swap{Name: b, To: "m"}))
	wantMentions(t, sent("POST /v1/namespaces/s/register"), `"metadata-location":"m"`)

	store, _ = serve(t, script{
		"GET /v1/config":       `200 {"endpoints": ["GET /v1/{prefix}/namespaces"]}`,
		"GET /v1/namespaces/s": "200 {}", commit: "204 ",
	})
	want(t, outcome(store.Commit(t.Context(), creation(a), creation(b))), "0A000")
	want(t, outcome(store.Commit(t.Context(), swap{Name: a, To: "1", View: true})), "0A000")
}

func viewMetadata(t *testing.T, query string, properties map[string]string) []byte {
	version, err := view.NewVersionFromSQL(1, 0, query, []string{"s"})
	check(t, err)
	metadata, err := view.NewMetadata(version, columns, "s3://lake/v", properties)
	check(t, err)
	encoded, err := json.Marshal(metadata)
	check(t, err)
	return encoded
}

func TestViewsAreCreatedAndReplaced(t *testing.T) {
	const views = " /v1/namespaces/s/views"
	old, metadata := viewMetadata(t, "SELECT 1", map[string]string{"comment": "c"}), viewMetadata(t, "SELECT 2", nil)
	store, sent := serve(t, script{
		"GET /v1/namespaces/s": "200 {}", "POST" + views: "200 {}", "POST" + views + "/a": "200 {}",
		"GET" + views + "/a": `200 {"metadata-location": "1", "metadata": ` + string(old) + `}`,
	})
	check(t, store.Commit(t.Context(), swap{Name: b, To: "1", View: true, Metadata: metadata}))
	wantMentions(t, sent("POST"+views), `"name":"b"`, `"sql":"SELECT 2"`, `"properties":{}`)
	check(t, store.Commit(t.Context(), swap{Name: a, From: "1", To: "2", View: true, Metadata: metadata}))
	wantMentions(t, sent("POST"+views+"/a"),
		"assert-view-uuid", `"sql":"SELECT 2"`, `"view-version-id":-1`, `"removals":["comment"]`)
	want(t, outcome(store.Commit(t.Context(), creation(a))), "40001")
}

func TestAuthentication(t *testing.T) {
	var valid atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isClient := r.PostFormValue("client_id") == "id" && r.PostFormValue("client_secret") == "se&cret:1"
		switch {
		case r.URL.Path == "/v1/oauth/tokens" && isClient:
			_, _ = fmt.Fprintf(w, `{"access_token": "t%d"}`, valid.Load())
		case r.Header.Get("Authorization") == fmt.Sprint("Bearer t", valid.Load()):
			_, _ = io.WriteString(w, "{}")
		default:
			w.WriteHeader(http.StatusUnauthorized)
			_, _ = fmt.Fprintf(w, `{"error": {"message": %q}}`,
				r.Header.Get("Authorization")+r.FormValue("client_secret"))
		}
	}))
	defer server.Close()
	byToken := open(t, rest.Config{URL: server.URL, Token: "t0"})
	byCredential := open(t, rest.Config{URL: server.URL, Credential: "id:se&cret:1"})
	valid.Add(1)
	want(t, outcome(byToken.CreateSchema(t.Context(), "s", nil)), "28000")
	want(t, outcome(byCredential.CreateSchema(t.Context(), "s", nil)), "ok")

	stopped := httptest.NewServer(nil)
	stopped.Close()
	for config, code := range map[rest.Config]string{
		{URL: server.URL}:                                           "28000",
		{URL: server.URL, Token: "hunter2"}:                         "28000",
		{URL: server.URL, Credential: "id:hunter2"}:                 "28000",
		{URL: strings.Replace(server.URL, "//", "//u:hunter2@", 1)}: "22023",
		{URL: stopped.URL}:                                          "08006",
	} {
		_, err := rest.Open(t.Context(), config)
		want(t, outcome(err), code)
		if strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("%v shows the secret", err)
		}
	}
}
