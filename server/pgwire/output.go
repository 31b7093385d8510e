package pgwire

import (
	"context"
	"encoding/binary"
	"errors"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgproto3/v2"

	"github.com/tarn-sql/tarn/sql/sqlerr"
)

const (
	// flushBytes is how much output is gathered for one write.
	flushBytes = 64 << 10
	// writeSlice is how long a write may block before it looks for a reason to give up.
	writeSlice = 100 * time.Millisecond
)

var errStalled = errors.New("the client has stopped reading")

// output gathers messages and writes them. Its failures end the connection, so senders need not check for them.
type output struct {
	socket      net.Conn
	secure      *secure // nil without TLS
	stalledTime time.Duration
	hangUp      context.CancelCauseFunc

	mu      sync.Mutex // a notice may come from any of a statement's workers
	pending []byte
	sealed  []byte // what is left to write of TLS's records
	failure error
}

func (o *output) send(message pgproto3.BackendMessage) {
	o.mu.Lock()
	defer o.mu.Unlock()
	extended, err := message.Encode(o.pending)
	if err != nil {
		o.hangUp(sqlerr.New(sqlerr.ProgramLimitExceeded, "cannot send a message: %w", err))
		return
	}
	o.pending = extended
}

func (o *output) sendBytes(message []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.pending = append(o.pending, message...)
}

func (o *output) flush(ctx context.Context) { o.flushFrom(ctx, 1) }

// flushFrom flushes if at least size bytes are pending.
func (o *output) flushFrom(ctx context.Context, size int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.pending) >= size {
		_ = o.write(ctx) // the connection's context tells of a failure
	}
}

// write sends what is pending, with mu held. If ctx ends while the client is not reading, the rest stays pending,
// so that a statement can be cancelled without cutting a message short.
func (o *output) write(ctx context.Context) (err error) {
	if o.secure == nil {
		return o.drain(ctx, &o.pending)
	}
	if o.sealed, err = o.secure.seal(o.sealed, o.pending); err != nil {
		o.fail(errDisconnected)
	}
	o.pending = emptied(o.pending)
	return o.drain(ctx, &o.sealed)
}

func (o *output) drain(ctx context.Context, buf *[]byte) error {
	unsent, progressed := *buf, time.Now()
	for o.failure == nil && len(unsent) > 0 {
		_ = o.socket.SetWriteDeadline(time.Now().Add(writeSlice)) // fails only if the write does too
		n, err := o.socket.Write(unsent)
		unsent = unsent[n:]
		if n > 0 {
			progressed = time.Now()
		}
		switch {
		case err == nil:
		case !errors.Is(err, os.ErrDeadlineExceeded):
			o.fail(errDisconnected)
		case ctx.Err() != nil:
			*buf = append((*buf)[:0], unsent...)
			return context.Cause(ctx)
		case time.Since(progressed) > o.stalledTime:
			o.fail(errStalled)
		}
	}
	*buf = emptied(*buf)
	return o.failure
}

func emptied(buf []byte) []byte {
	if cap(buf) > 4*flushBytes {
		return nil // one long row is no reason to keep its buffer
	}
	return buf[:0]
}

func (o *output) clearDeadline() { _ = o.socket.SetWriteDeadline(time.Time{}) } // fails only if the next write does too

// closeWrite tells the client that nothing more will come. That fails only if it has gone.
func (o *output) closeWrite(ctx context.Context) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.secure != nil {
		_ = o.secure.tls.CloseWrite()
		_ = o.write(ctx)
	}
	if socket, ok := o.socket.(interface{ CloseWrite() error }); ok {
		_ = socket.CloseWrite()
	}
}

func (o *output) fail(cause error) {
	o.failure = cause
	o.hangUp(cause)
}

// wireString makes text fit where the protocol has UTF-8 that ends at a zero byte.
func wireString(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// beginMessage appends the header of a message that is built without pgproto3.
func beginMessage(buf []byte, kind byte) []byte { return append(buf, kind, 0, 0, 0, 0) }

// endMessage fills in the length of a whole message.
func endMessage(message []byte) { binary.BigEndian.PutUint32(message[1:], uint32(len(message)-1)) }
