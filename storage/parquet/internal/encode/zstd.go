package encode

import (
	"encoding/binary"

	"github.com/klauspost/compress/huff0"
	"github.com/klauspost/compress/zstd"
)

const (
	// The search for repeats takes most of zstd's time, and on dictionary codes mostly loses to entropy coding alone.
	// Where a trial shows that it saves less than one part in minSaving, the next trialInterval pages go without.
	minSaving     = 16
	trialInterval = 15
	// Smaller pages say too little about those to come. Larger ones would ask readers for too large a window.
	minTrialBytes, maxTrialBytes = 1 << 10, 1 << 20
)

// History is what compressing a column's earlier pages has shown. The zero History knows nothing.
type History struct {
	pagesToTrial int
	hasRepeats   bool
}

type zstdCompressor struct {
	encoder           *zstd.Encoder
	huffman           huff0.Scratch
	searched, literal []byte
}

func (z *zstdCompressor) compress(page []byte, history *History) ([]byte, error) {
	if len(page) < minTrialBytes || len(page) > maxTrialBytes {
		return z.search(page)
	}
	if history.pagesToTrial > 0 {
		history.pagesToTrial--
		if history.hasRepeats {
			return z.search(page)
		}
		return z.literalFrame(page), nil
	}
	searched, err := z.search(page)
	literal := z.literalFrame(page)
	*history = History{pagesToTrial: trialInterval, hasRepeats: len(searched) < len(literal)-len(literal)/minSaving}
	if len(literal) < len(searched) {
		return literal, err
	}
	return searched, err
}

func (z *zstdCompressor) search(page []byte) (_ []byte, err error) {
	if z.encoder == nil {
		z.encoder, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
			zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true), zstd.WithAllLitEntropyCompression(true),
			zstd.WithWindowSize(maxTrialBytes))
		if err != nil {
			return nil, err
		}
	}
	z.searched = z.encoder.EncodeAll(page, z.searched[:0])
	return z.searched, nil
}

// The parts of a frame, from section 3.1.1 of RFC 8878.
const (
	frameStart      = "\x28\xb5\x2f\xfd\xa0" // the magic number; one segment, with its size in four bytes
	maxBlockBytes   = 128 << 10
	rawBlock        = 0 << 1
	compressedBlock = 2 << 1
	lastBlock       = 1
	// huffmanLiterals announces a new table and four streams, with sizes of 18 bits.
	huffmanLiterals     = 2 | 3<<2
	literalsHeaderBytes = 5
	noSequences         = 0
)

// literalFrame returns a zstd frame with no matches, which the library has no setting for.
func (z *zstdCompressor) literalFrame(page []byte) []byte {
	out := binary.LittleEndian.AppendUint32(append(z.literal[:0], frameStart...), uint32(len(page)))
	// Blocks are of even size, so that none is too short for four streams.
	for blocks := (len(page) + maxBlockBytes - 1) / maxBlockBytes; blocks > 0; blocks-- {
		size, flags := len(page)/blocks, 0
		if blocks == 1 {
			flags = lastBlock
		}
		out, page = z.appendBlock(out, page[:size], flags), page[size:]
	}
	z.literal = out
	return out
}

func (z *zstdCompressor) appendBlock(out, block []byte, flags int) []byte {
	z.huffman.Reuse, z.huffman.WantLogLess = huff0.ReusePolicyNone, 6
	coded, _, err := huff0.Compress4X(block, &z.huffman)
	if err != nil { // it would not shrink by a 64th, or is one byte repeated
		return append(appendInteger(out, uint64(len(block)<<3|rawBlock|flags), 3), block...)
	}
	out = appendInteger(out, uint64((literalsHeaderBytes+len(coded)+1)<<3|compressedBlock|flags), 3)
	out = appendInteger(out, uint64(len(coded))<<22|uint64(len(block))<<4|huffmanLiterals, literalsHeaderBytes)
	return append(append(out, coded...), noSequences)
}

func appendInteger(out []byte, value uint64, size int) []byte {
	return binary.LittleEndian.AppendUint64(out, value)[:len(out)+size]
}
