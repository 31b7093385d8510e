// Package trino runs statements on a Trino cluster, through Trino's own Go client. It submits each statement at most
// once, tells Trino when one is given up, and turns results into vectors and failures into SQLSTATEs.
package trino

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql/driver"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/trinodb/trino-go-client/trino"

	"github.com/tarn-sql/tarn/exec/pipeline"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

const (
	defaultUser    = "tarn"
	connectTimeout = 5 * time.Second
	// answerTimeout is generous: Trino answers each poll within a second or so, even if it has no news.
	answerTimeout = time.Minute
	// pollPatience is how long a poll that fails is tried again.
	pollPatience   = 10 * time.Second
	progressPeriod = 100 * time.Millisecond
)

// Config says where Trino is and how to log in. A user and a password may also be in the URL.
type Config struct {
	URL                   string
	User, Password, Token string
	// CAFile has the certificates to trust in place of the system's.
	CAFile string
}

// Client is safe for concurrent use.
type Client struct {
	// server has only the scheme, the user and the host: the driver never learns a secret, and so cannot print one.
	server        url.URL
	authorization string
	transport     *http.Transport
}

// NewClient checks the configuration, and contacts nobody.
func NewClient(config Config) (*Client, error) {
	server, err := url.Parse(config.URL)
	if err != nil || server.Scheme != "http" && server.Scheme != "https" || server.Hostname() == "" ||
		server.Path != "" && server.Path != "/" || server.RawQuery != "" {
		return nil, misconfigured("Trino's URL must be http://HOST:PORT or https://HOST:PORT") // it may hold a password
	}
	password, _ := server.User.Password()
	user, password := cmp.Or(config.User, server.User.Username(), defaultUser), cmp.Or(config.Password, password)
	c := &Client{
		server: url.URL{Scheme: server.Scheme, User: url.User(user), Host: server.Host},
		transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: connectTimeout, ResponseHeaderTimeout: answerTimeout, IdleConnTimeout: answerTimeout,
		},
	}
	switch {
	case password != "" && config.Token != "":
		return nil, misconfigured("give Trino a password or a token, not both")
	case server.Scheme != "https" && password+config.Token+config.CAFile != "":
		return nil, misconfigured("a password, a token or a certificate for Trino needs an https:// URL")
	case password != "":
		c.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
	case config.Token != "":
		c.authorization = "Bearer " + config.Token
	}
	if config.CAFile != "" {
		certificates, err := os.ReadFile(config.CAFile)
		if err != nil {
			return nil, misconfigured("could not read the certificates for Trino: %w", err)
		}
		c.transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		if !c.transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(certificates) {
			return nil, misconfigured("%q has no certificate in PEM form", config.CAFile)
		}
	}
	return c, nil
}

func misconfigured(format string, args ...any) error {
	return sqlerr.New(sqlerr.InvalidParameterValue, format, args...)
}

// Close drops the idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Statement is a statement that Trino has been sent. It is for one goroutine at a time.
type Statement struct {
	exchange  *exchange
	stop      context.CancelFunc
	statement driver.Stmt
	rows      driver.Rows
	finished  bool
}

// Query starts a query, and returns when it has its first rows or has ended. The caller closes it.
func (c *Client) Query(ctx context.Context, sql string, progress *pipeline.Progress) (*Statement, error) {
	s, err := c.start(ctx, sql, progress)
	if err != nil {
		s.Close()
		return nil, s.exchange.describe(err)
	}
	return s, nil
}

// Write runs a statement that changes a table, and returns the number of rows. If it cannot tell whether Trino committed,
// the error is sqlerr.StatementCompletionUnknown. It wraps ErrStopped if Trino agreed to cancel.
func (c *Client) Write(ctx context.Context, sql string, progress *pipeline.Progress) (count int64, err error) {
	s, err := c.start(ctx, sql, progress)
	for row := make([]driver.Value, 1); err == nil; { // only the end of the results says that it has committed
		if err = s.next(row); err == nil {
			count, _ = row[0].(int64)
		}
	}
	s.Close()
	if errors.Is(err, io.EOF) && s.finished {
		return count, nil
	}
	return 0, s.exchange.describeWrite(err)
}

// start bypasses database/sql, whose pool would add retries of its own.
func (c *Client) start(ctx context.Context, sql string, progress *pipeline.Progress) (*Statement, error) {
	ctx, stop := context.WithCancel(ctx)
	s := &Statement{exchange: &exchange{client: c, ctx: ctx}, stop: stop}
	connector, err := trino.NewConnector(&trino.Config{
		ServerURI: c.server.String(), Source: "tarn", TimeZone: "UTC", HTTPClient: &http.Client{Transport: s.exchange},
		QueryTimeout: new(time.Duration(1<<63 - 1)), RequestRetryTimeout: new(pollPatience),
	})
	if err != nil {
		return s, err
	}
	connection, err := connector.Connect(ctx)
	if err != nil {
		return s, err
	}
	if s.statement, err = connection.(driver.ConnPrepareContext).PrepareContext(ctx, sql); err != nil {
		return s, err
	}
	s.rows, err = s.statement.(driver.StmtQueryContext).QueryContext(ctx, []driver.NamedValue{
		{Name: "X-Trino-Progress-Callback", Value: reporter{progress}},
		{Name: "X-Trino-Progress-Callback-Period", Value: progressPeriod},
	})
	return s, err
}

func (s *Statement) next(row []driver.Value) error {
	err := s.rows.Next(row)
	if errors.Is(err, io.EOF) && errors.Unwrap(err) == nil {
		if s.finished = s.exchange.ctx.Err() == nil; !s.finished { // the driver may take being stopped for the end
			return s.exchange.ctx.Err()
		}
	}
	return err
}

// Close cancels the statement on Trino, unless it has ended.
func (s *Statement) Close() {
	s.stop()
	if !s.finished {
		s.exchange.cancel()
	}
	if s.statement != nil {
		_ = s.statement.Close() // it only waits for the driver's goroutines
	}
}

// reporter shows Trino's progress as rows read, and as the rows that its percentage implies.
type reporter struct{ progress *pipeline.Progress }

func (r reporter) Update(info trino.QueryProgressInfo) {
	read, found := info.QueryStats.ProcessedRows, int64(0)
	if percent := float64(info.QueryStats.ProgressPercentage); percent > 0 {
		found = int64(float64(read) * 100 / percent)
	}
	r.progress.Found.Store(max(found, read))
	r.progress.Read.Store(read)
}
