package decode

import (
	"encoding/binary"
	"errors"
	"sync"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/storage/parquet/internal/unzstd"
)

// Slack is the spare capacity with which a buffer lets zstd copy in whole registers.
const Slack = unzstd.Slack

var errPageSize = errors.New("page does not decompress to its stated size")

// zstdDecoder never grows its output, so a frame cannot claim more memory than its page did.
var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil,
		zstd.WithDecoderConcurrency(0), zstd.WithDecoderLowmem(false), zstd.WithDecodeAllCapLimit(true))
})

// Decompress fills exactly all of to.
func Decompress(codec compress.Compression, to, from []byte) error {
	if len(to) == 0 {
		return nil
	}
	switch codec {
	case compress.Codecs.Zstd:
		if unzstd.Decompress(to, from) {
			return nil
		}
		decoder, err := zstdDecoder()
		if err != nil {
			return err
		}
		filled, err := decoder.DecodeAll(from, to[:0])
		return checkFilled(to, filled, err)
	case compress.Codecs.Snappy:
		// Snappy would allocate whatever size the stream claims.
		if size, err := snappy.DecodedLen(from); err != nil || size != len(to) {
			return errPageSize
		}
	case compress.Codecs.Lz4:
		if decompressHadoopLZ4(to, from) {
			return nil
		}
		codec = compress.Codecs.Lz4Raw // what early C++ writers meant by LZ4
	}
	library, err := compress.GetCodec(codec)
	if err != nil {
		return sqlerr.Unsupported("Parquet compression %s", codec)
	}
	filled, err := compress.Decode(library, to, from)
	return checkFilled(to, filled, err)
}

func checkFilled(to, filled []byte, err error) error {
	if err == nil && (len(filled) != len(to) || &filled[0] != &to[0]) {
		return errPageSize
	}
	return err
}

// decompressHadoopLZ4 reads frames of a big-endian size followed by LZ4 blocks, each after its own stored size.
func decompressHadoopLZ4(to, from []byte) bool {
	library, err := compress.GetCodec(compress.Codecs.Lz4Raw)
	for err == nil && len(from) >= 4 {
		size := int(binary.BigEndian.Uint32(from))
		from = from[4:]
		if size > len(to) {
			return false
		}
		for size > 0 {
			if len(from) < 4 || int(binary.BigEndian.Uint32(from)) > len(from)-4 {
				return false
			}
			end := 4 + int(binary.BigEndian.Uint32(from))
			block, err := compress.Decode(library, to[:size], from[4:end])
			if err != nil {
				return false
			}
			to, from, size = to[len(block):], from[end:], size-len(block)
		}
	}
	return len(to) == 0 && len(from) == 0
}
