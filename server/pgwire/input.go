package pgwire

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/jackc/pgproto3/v2"

	"github.com/tarn-sql/tarn/sql/sqlerr"
)

const (
	chunkBytes  = 16 << 10
	aheadChunks = 64
	lengthBytes = 4 // a message's length counts itself
)

// errDisconnected ends a connection whose client is no longer there to be told.
var errDisconnected = errors.New("the client has disconnected")

// input reads a socket ahead of the messages being handled, which is how a client that leaves mid-query is noticed.
type input struct {
	chunks chan []byte
	chunk  []byte
	ended  <-chan struct{}
}

// start reads until the socket fails or is closed. Whoever closes it calls discard, or the reading could wait forever.
func (in *input) start(socket io.Reader, hangUp context.CancelCauseFunc) {
	in.chunks = make(chan []byte, aheadChunks)
	go in.fill(socket, hangUp)
}

func (in *input) fill(socket io.Reader, hangUp context.CancelCauseFunc) {
	defer close(in.chunks)
	defer hangUp(errDisconnected)
	buf := make([]byte, chunkBytes)
	for {
		n, err := socket.Read(buf)
		if n > 0 {
			in.chunks <- bytes.Clone(buf[:n])
		}
		if err != nil {
			return
		}
	}
}

// discard drops all input until fill has returned.
func (in *input) discard() {
	for open := in.chunks != nil; open; {
		_, open = <-in.chunks
	}
}

// await waits for input, or for its end, and returns false if interrupted is closed first.
func (in *input) await(interrupted <-chan struct{}) bool {
	if len(in.chunk) > 0 {
		return true
	}
	select {
	case in.chunk = <-in.chunks:
	case <-in.ended:
	case <-interrupted:
		return false
	}
	return true
}

func (in *input) Read(buf []byte) (int, error) {
	in.await(nil)
	if len(in.chunk) == 0 {
		return 0, errDisconnected
	}
	n := copy(buf, in.chunk)
	in.chunk = in.chunk[n:]
	return n, nil
}

func (in *input) ReadByte() (byte, error) {
	var one [1]byte
	_, err := in.Read(one[:])
	return one[0], err
}

// readBody reads a message's length, and then its body if that is within limit.
func readBody(r io.Reader, limit int) ([]byte, error) {
	var word [lengthBytes]byte
	if _, err := io.ReadFull(r, word[:]); err != nil {
		return nil, errDisconnected
	}
	size := int64(binary.BigEndian.Uint32(word[:])) - lengthBytes
	switch {
	case size < 0:
		return nil, sqlerr.New(sqlerr.ProtocolViolation, "invalid message length")
	case size > int64(limit):
		return nil, sqlerr.New(sqlerr.ProgramLimitExceeded,
			"a message of %d bytes exceeds the limit of %d", size, limit)
	}
	// The body grows as it arrives, so that a length alone takes no memory.
	var body []byte
	for from := 0; from < int(size); from = len(body) {
		to := min(int(size), max(2*from, chunkBytes))
		body = slices.Grow(body, to-from)[:to]
		if _, err := io.ReadFull(r, body[from:]); err != nil {
			return nil, errDisconnected
		}
	}
	return body, nil
}

// decode fills message from body. pgproto3 panics on some malformed bodies.
func decode(message pgproto3.FrontendMessage, body []byte) (err error) {
	defer func() {
		if recover() != nil || err != nil {
			err = sqlerr.New(sqlerr.ProtocolViolation, "invalid message format")
		}
	}()
	return message.Decode(body)
}
