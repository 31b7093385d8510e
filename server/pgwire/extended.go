package pgwire

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgproto3/v2"

	"github.com/tarn-sql/tarn/server/engine"
	"github.com/tarn-sql/tarn/server/internal/pgtype"
	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
)

// What Describe and Close may name.
const (
	statementObject = 'S'
	portalObject    = 'P'
)

func (c *connection) parse(ctx context.Context, message *pgproto3.Parse) error {
	if err := pgtype.CheckText(message.Name + " " + message.Query); err != nil {
		return err
	}
	c.text = message.Query
	err := c.session.Prepare(ctx, message.Name, message.Query, message.ParameterOIDs)
	if err == nil {
		c.out.send(&pgproto3.ParseComplete{})
	}
	return err
}

func (c *connection) bind(ctx context.Context, message *pgproto3.Bind) error {
	s, err := c.session.FindPrepared(message.PreparedStatement)
	if err != nil {
		return err
	}
	if err := checkBind(message, s); err != nil {
		return err
	}
	args, err := c.decodeArguments(message, s)
	if err != nil {
		c.session.Refused(ctx, s, err)
	} else if s.Deferred {
		c.text = s.Text
		if s, err = c.session.Settle(ctx, s, args); err == nil {
			err = checkBind(message, s)
		}
	}
	if err != nil {
		return err
	}
	if err = c.session.Bind(message.DestinationPortal, s, args, message.ResultFormatCodes); err == nil {
		c.out.send(&pgproto3.BindComplete{})
	}
	return err
}

func checkBind(message *pgproto3.Bind, s *engine.Prepared) error {
	given, in, out := len(message.Parameters), message.ParameterFormatCodes, message.ResultFormatCodes
	switch {
	case len(in) > 1 && len(in) != given:
		return sqlerr.New(sqlerr.ProtocolViolation,
			"bind message has %d parameter formats but %d parameters", len(in), given)
	case given != len(s.Params):
		return sqlerr.New(sqlerr.ProtocolViolation,
			"bind message supplies %d parameters, but prepared statement %q requires %d",
			given, message.PreparedStatement, len(s.Params))
	case len(out) > 1 && s.Columns != nil && len(out) != len(s.Columns):
		return sqlerr.New(sqlerr.ProtocolViolation,
			"bind message has %d result formats but query has %d columns", len(out), len(s.Columns))
	}
	if err := pgtype.CheckText(message.DestinationPortal); err != nil {
		return err
	}
	for _, code := range slices.Concat(in, out) {
		if format := pgtype.Format(code); format != pgtype.Text && format != pgtype.Binary {
			return sqlerr.New(sqlerr.InvalidParameterValue, "unsupported format code: %d", code)
		}
	}
	return nil
}

func (c *connection) decodeArguments(message *pgproto3.Bind, s *engine.Prepared) (args []types.Value, err error) {
	args = make([]types.Value, len(message.Parameters))
	for i, data := range message.Parameters {
		parameter := pgtype.Parameter{OID: s.OIDs[i], Type: s.Params[i]}
		args[i], err = parameter.Decode(data, formats(message.ParameterFormatCodes).at(i), c.session.Zone())
		if err != nil {
			failure := sqlerr.From(err)
			failure.Detail = strings.TrimSpace(fmt.Sprintf("The value is parameter $%d. %s", i+1, failure.Detail))
			return nil, failure
		}
	}
	return args, nil
}

func (c *connection) describe(_ context.Context, message *pgproto3.Describe) error {
	switch message.ObjectType {
	case statementObject:
		s, err := c.session.FindPrepared(message.Name)
		if err == nil {
			c.out.send(&pgproto3.ParameterDescription{ParameterOIDs: s.OIDs})
			c.describeRows(s.Describe(), nil)
		}
		return err
	case portalObject:
		p, err := c.session.FindPortal(message.Name)
		if err == nil {
			c.describeRows(p.Describe(), p.Formats)
		}
		return err
	}
	return sqlerr.New(sqlerr.ProtocolViolation, "invalid DESCRIBE message subtype %d", message.ObjectType)
}

func (c *connection) describeRows(columns []types.Field, f formats) {
	if columns == nil {
		c.out.send(&pgproto3.NoData{})
		return
	}
	c.out.send(rowDescription(columns, f))
}

func (c *connection) execute(ctx context.Context, message *pgproto3.Execute) error {
	p, err := c.session.FindPortal(message.Portal)
	if err != nil {
		return err
	}
	c.text = p.Statement.Text
	if p.Statement.Empty() {
		c.out.send(&pgproto3.EmptyQueryResponse{})
		return nil
	}
	c.session.Followed(c.isPipelining)
	suspended, err := c.session.Execute(ctx, p, int(int32(message.MaxRows)), &results{c: c, formats: p.Formats})
	if suspended && err == nil {
		c.out.send(&pgproto3.PortalSuspended{})
	}
	return err
}

// isPipelining reports whether anything but Sync comes next. A client sends something before it waits for an answer.
func (c *connection) isPipelining(ctx context.Context) bool {
	return !c.in.await(ctx.Done()) || len(c.in.chunk) == 0 || c.in.chunk[0] != syncMessage
}

func (c *connection) close(_ context.Context, message *pgproto3.Close) error {
	switch message.ObjectType {
	case statementObject:
		c.session.Deallocate(message.Name)
	case portalObject:
		c.session.ClosePortal(message.Name)
	default:
		return sqlerr.New(sqlerr.ProtocolViolation, "invalid CLOSE message subtype %d", message.ObjectType)
	}
	c.out.send(&pgproto3.CloseComplete{})
	return nil
}

func (c *connection) flush(ctx context.Context, _ *pgproto3.Flush) error {
	c.out.flush(ctx)
	return nil
}

func (c *connection) sync(ctx context.Context, _ *pgproto3.Sync) error {
	return c.session.Sync(ctx)
}
