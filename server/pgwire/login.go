package pgwire

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"github.com/jackc/pgproto3/v2"

	"github.com/tarn-sql/tarn/server/internal/auth"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

const (
	passwordMessage = 'p'
	// usersPause is how long a session may outlive a change to its user.
	usersPause = time.Second
)

var (
	errUnencrypted = sqlerr.New(sqlerr.InvalidAuthorization, "this server takes only encrypted connections").
			WithHint("Connect with sslmode=require or stricter.")
	errUserChanged = sqlerr.New(sqlerr.AdminShutdown, "terminating connection because its user was changed or removed")
)

// authenticate finds out what the client may do. Without a users file anyone may claim any name, and so may do anything.
func (c *connection) authenticate(ctx context.Context, name string) error {
	access := c.server.Access
	if access.Certificate != nil && !access.AllowUnencrypted && c.out.secure == nil {
		return errUnencrypted
	}
	c.userName = name
	if access.UsersFile == "" {
		c.user.Role = auth.Administrator
		return nil
	}
	users, err := auth.Read(access.UsersFile)
	if err != nil {
		c.log.Error("cannot check a login", "error", err)
		return sqlerr.New(sqlerr.ConfigFileError, "the server cannot check passwords").WithHint("Its log has the details.")
	}
	c.user = users.Find(name)
	if err = c.checkPassword(ctx); errors.Is(err, auth.ErrWrongPassword) {
		c.log.Warn("login failed", "user", name)
		return sqlerr.New(sqlerr.InvalidPassword, "%w for user %q", err, name)
	}
	return err
}

func (c *connection) checkPassword(ctx context.Context) error {
	exchange := auth.Exchange{Verifier: c.user.Verifier}
	if c.out.secure != nil {
		exchange.Binding = auth.Binding(c.server.Access.Certificate.Leaf)
	}
	var first pgproto3.SASLInitialResponse
	if err := c.ask(ctx, &pgproto3.AuthenticationSASL{AuthMechanisms: exchange.Mechanisms()}, &first); err != nil {
		return err
	}
	challenge, err := exchange.Challenge(first.AuthMechanism, string(first.Data))
	if err != nil {
		return err
	}
	var proof pgproto3.SASLResponse
	if err := c.ask(ctx, &pgproto3.AuthenticationSASLContinue{Data: []byte(challenge)}, &proof); err != nil {
		return err
	}
	signature, err := exchange.Verify(string(proof.Data))
	if err == nil {
		c.out.send(&pgproto3.AuthenticationSASLFinal{Data: []byte(signature)})
	}
	return err
}

// ask sends one step of a login, and reads the client's answer.
func (c *connection) ask(ctx context.Context, question pgproto3.BackendMessage, answer pgproto3.FrontendMessage) error {
	c.out.send(question)
	c.out.flush(ctx)
	var kind [1]byte
	if _, err := io.ReadFull(c.source, kind[:]); err != nil || kind[0] == terminateMessage {
		return errDisconnected
	}
	if kind[0] != passwordMessage {
		return sqlerr.New(sqlerr.ProtocolViolation, "expected SASL response, got message type %d", kind[0])
	}
	body, err := readBody(c.source, maxStartupBytes)
	if err != nil {
		return err
	}
	return decode(answer, body)
}

// watchUsers ends the sessions of users who are removed, or get another role or password, until ctx ends.
func (s *Server) watchUsers(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(usersPause):
		}
		connections := s.clients.all() // before the file is read, so that none has logged in by a newer one
		users, err := auth.Read(s.Access.UsersFile)
		if err != nil {
			continue // each login reports it
		}
		for _, c := range connections {
			now := users.ByName[c.userName]
			if now.Role != c.user.Role || !bytes.Equal(now.Verifier.StoredKey, c.user.Verifier.StoredKey) {
				c.out.hangUp(errUserChanged)
			}
		}
	}
}
