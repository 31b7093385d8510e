package pgwire

import (
	"context"
	"encoding/binary"
	"io"

	"github.com/jackc/pgproto3/v2"

	"github.com/tarn-sql/tarn/sql/sqlerr"
)

// copyResponse builds CopyInResponse or CopyOutResponse, whose overall format pgproto3 leaves out of the first.
func copyResponse(kind byte, isBinary bool, columns int) []byte {
	var format byte
	if isBinary {
		format = 1
	}
	message := binary.BigEndian.AppendUint16(append(beginMessage(nil, kind), format), uint16(columns))
	for range columns {
		message = append(message, 0, format)
	}
	endMessage(message)
	return message
}

// CopyIn implements engine.Copier.
func (r *results) CopyIn(ctx context.Context, isBinary bool, columns int) io.Reader {
	r.c.out.sendBytes(copyResponse('G', isBinary, columns))
	r.c.out.flush(ctx)
	return &copyReader{c: r.c, ctx: ctx}
}

// copyReader reads the client's messages while the connection's goroutine is within the statement.
type copyReader struct {
	c    *connection
	ctx  context.Context
	data []byte
	err  error
}

func (r *copyReader) Read(buf []byte) (int, error) {
	for len(r.data) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.data, r.err = r.next()
	}
	n := copy(buf, r.data)
	r.data = r.data[n:]
	return n, nil
}

// next heeds a cancel only between messages, so that the connection stays usable.
func (r *copyReader) next() ([]byte, error) {
	if !r.c.in.await(r.ctx.Done()) {
		return nil, context.Cause(r.ctx)
	}
	kind, body, err := r.c.readMessage()
	switch {
	case err != nil:
	case kind == 'd':
		return body, nil
	case kind == 'c':
		return nil, io.EOF
	case kind == 'f':
		var reason pgproto3.CopyFail
		_ = decode(&reason, body) // the COPY fails with a reason or without
		return nil, sqlerr.New(sqlerr.QueryCanceled, "COPY from stdin failed: %s", reason.Message)
	case kind == 'H' || kind == syncMessage: // a driver sends these after Execute, unaware that it was of a COPY
		return nil, nil
	default:
		err = sqlerr.New(sqlerr.ProtocolViolation, "unexpected message type 0x%02X during COPY from stdin", kind)
	}
	r.c.out.hangUp(err)
	return nil, err
}

// CopyOut implements engine.Copier.
func (r *results) CopyOut(ctx context.Context, isBinary bool, columns int) io.WriteCloser {
	r.c.out.sendBytes(copyResponse('H', isBinary, columns))
	return copyWriter{out: &r.c.out, ctx: ctx}
}

type copyWriter struct {
	out *output
	ctx context.Context
}

func (w copyWriter) Write(row []byte) (int, error) {
	if len(row) > maxRowBytes {
		return 0, errLongRow
	}
	w.out.mu.Lock()
	defer w.out.mu.Unlock()
	start := len(w.out.pending)
	w.out.pending = append(beginMessage(w.out.pending, 'd'), row...)
	endMessage(w.out.pending[start:])
	if len(w.out.pending) < flushBytes {
		return len(row), nil
	}
	return len(row), w.out.write(w.ctx)
}

func (w copyWriter) Close() error {
	w.out.send(&pgproto3.CopyDone{})
	return nil
}
