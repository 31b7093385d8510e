package writer

import (
	"math"
	"slices"
	"unsafe"

	"github.com/apache/arrow-go/v18/parquet"

	"github.com/tarn-sql/tarn/sql/sqlerr"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/parquet/internal/encode"
	"github.com/tarn-sql/tarn/storage/vector"
)

const (
	// dictionaryPages is the size, in pages, past which a dictionary takes no more entries.
	dictionaryPages = 4
	// slotBytes is the least that a slot counts towards a full page, so that pages of NULLs end too.
	slotBytes = 4
	// chunkOverhead is roughly the memory of a chunk with no rows.
	chunkOverhead = int64(unsafe.Sizeof(chunk{}) + unsafe.Sizeof(encode.Dictionary{}) + unsafe.Sizeof(vector.Vector{}))
)

// chunk is one leaf of one row group. It starts with a dictionary, and goes on without once that stops paying.
type chunk struct {
	schema    *Schema
	leaf      *node
	pageBytes int

	// The page being filled has codes while there is a dictionary, and values after.
	count        int
	definition   []uint8 // empty until some slot has no value
	repetition   []uint8
	dictionary   *encode.Dictionary
	knownEntries int // those of earlier pages
	codes        []uint32
	values       *vector.Vector

	history                  encode.History
	dictionaryPage           []byte
	pages                    [][]byte
	codedPages               int
	compressed, decompressed int64
	statistics               Statistics
}

func newChunk(schema *Schema, leaf *node, pageBytes int) chunk {
	c := chunk{schema: schema, leaf: leaf, pageBytes: pageBytes}
	if t := leaf.field.Type; t.Kind == types.KindBoolean {
		c.values = vector.New(t)
	} else {
		c.dictionary = encode.NewDictionary(t)
	}
	return c
}

func (c *chunk) size() int64 {
	size := chunkOverhead + c.compressed + int64(cap(c.definition)+cap(c.repetition)+4*cap(c.codes))
	if c.dictionary != nil {
		return size + c.dictionary.Size()
	}
	return size + c.values.Size()
}

// add takes whole rows, so a page never ends inside a list.
func (c *chunk) add(values *vector.Vector, in slots, work *scratch) error {
	c.addLevels(in)
	if c.dictionary == nil {
		c.values.AppendRows(values, in.rows)
	} else {
		start := len(c.codes)
		c.codes = slices.Grow(c.codes, len(in.rows))[:start+len(in.rows)]
		if in.lasting {
			c.dictionary.Translate(c.codes[start:], values, in.rows)
		} else {
			c.dictionary.Encode(c.codes[start:], values, in.rows)
		}
	}
	if c.pageFull() {
		return c.endPage(work)
	}
	return nil
}

func (c *chunk) addLevels(in slots) {
	c.count += in.count
	c.statistics.Values += int64(in.count)
	c.statistics.Nulls += int64(in.count - len(in.rows))
	c.repetition = append(c.repetition, in.repetition...)
	if len(c.definition) == 0 && len(in.rows) == in.count {
		return
	}
	start, greatest := len(c.definition), c.leaf.definition
	c.definition = slices.Grow(c.definition, c.count-start)[:c.count]
	given := c.definition[c.count-len(in.definition):]
	for i := range c.definition[start : c.count-len(given)] {
		c.definition[start+i] = greatest
	}
	for i, level := range in.definition {
		given[i] = min(level, greatest)
	}
}

func (c *chunk) pageFull() bool {
	if c.count*slotBytes >= c.pageBytes {
		return true
	}
	if c.dictionary != nil {
		return c.dictionaryFull()
	}
	return valueBytes(c.values) >= c.pageBytes
}

func (c *chunk) dictionaryFull() bool {
	return valueBytes(c.dictionary.Entries()) >= dictionaryPages*c.pageBytes
}

func valueBytes(values *vector.Vector) int { return len(values.Raw()) + len(values.Buffer()) }

func (c *chunk) endPage(work *scratch) error {
	if c.dictionary == nil {
		return c.endValuePage(work)
	}
	entries := c.dictionary.Entries()
	pays := 2*(entries.Len()-c.knownEntries) <= len(c.codes)
	if !pays && len(c.pages) == 0 {
		c.values = vector.New(c.leaf.field.Type)
		c.values.AppendRows(entries, c.codes)
		c.dictionary, c.codes = nil, nil
		return c.endValuePage(work)
	}
	c.statistics.countCodedNaNs(entries, c.codes)
	if len(c.pages) == 0 {
		c.dictionary.Rank(c.codes)
	}
	page := encode.Codes(c.appendLevels(work.page[:0]), c.codes, encode.CodeWidth(c.schema.codec, c.codes))
	if err := c.addDataPage(page, parquet.Encodings.RLEDict, work); err != nil {
		return err
	}
	c.codes, c.knownEntries = c.codes[:0], entries.Len()
	c.codedPages++
	if !pays || c.dictionaryFull() {
		return c.endDictionary(work)
	}
	return nil
}

func (c *chunk) endDictionary(work *scratch) (err error) {
	entries := c.dictionary.Entries()
	c.statistics.widen(entries)
	c.dictionary, c.codes, c.values = nil, nil, vector.New(c.leaf.field.Type)
	c.history = encode.History{} // values are unlike codes
	header := encode.Header{Dictionary: true, Encoding: parquet.Encodings.Plain, Values: entries.Len()}
	c.dictionaryPage, err = c.seal(header, encode.Plain(work.page[:0], entries), work)
	return err
}

func (c *chunk) endValuePage(work *scratch) error {
	c.statistics.NaNs += int64(c.statistics.widen(c.values))
	page := encode.Plain(c.appendLevels(work.page[:0]), c.values)
	c.values.Reset()
	return c.addDataPage(page, parquet.Encodings.Plain, work)
}

func (c *chunk) appendLevels(page []byte) []byte {
	if c.leaf.repetition > 0 {
		page = encode.Levels(page, c.repetition, c.leaf.repetition)
	}
	switch {
	case len(c.definition) > 0:
		return encode.Levels(page, c.definition, c.leaf.definition)
	case c.leaf.definition > 0:
		return encode.EqualLevels(page, c.count, c.leaf.definition)
	}
	return page
}

func (c *chunk) addDataPage(page []byte, encoding parquet.Encoding, work *scratch) error {
	sealed, err := c.seal(encode.Header{Encoding: encoding, Values: c.count}, page, work)
	c.pages = append(c.pages, sealed)
	c.count, c.definition, c.repetition = 0, c.definition[:0], c.repetition[:0]
	return err
}

// seal returns a page as it is stored: compressed, behind its header.
func (c *chunk) seal(header encode.Header, page []byte, work *scratch) ([]byte, error) {
	work.page = page
	body, err := work.compressor.Compress(c.schema.codec, page, &c.history)
	if err != nil {
		return nil, err
	}
	header.Size, header.CompressedSize = len(page), len(body)
	if max(header.Size, header.CompressedSize, header.Values) > math.MaxInt32 {
		return nil, sqlerr.New(sqlerr.ProgramLimitExceeded,
			"column %q needs a Parquet page of more than 2 GiB", c.leaf.path)
	}
	var buffer [64]byte
	head := header.Append(buffer[:0])
	c.compressed += int64(len(head) + len(body))
	c.decompressed += int64(len(head) + len(page))
	return slices.Concat(head, body), nil
}

func (c *chunk) finish(work *scratch) error {
	if c.count > 0 {
		if err := c.endPage(work); err != nil {
			return err
		}
	}
	if c.dictionary != nil {
		return c.endDictionary(work)
	}
	return nil
}
