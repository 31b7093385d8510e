package reader

import (
	"fmt"
	"sync"

	"github.com/apache/arrow-go/v18/parquet"

	"github.com/tarn-sql/tarn/storage/mem"
	"github.com/tarn-sql/tarn/storage/parquet/internal/decode"
	"github.com/tarn-sql/tarn/storage/vector"
)

// dictionary is a chunk's dictionary in the wanted type, read by the first piece that needs it.
type dictionary struct {
	once    sync.Once
	memory  *mem.Reservation
	entries *vector.Vector // followed by a NULL if the leaf is optional
	size    int            // without that NULL
	err     error
}

func (d *dictionary) load(s *source, c *conversion, chunk *chunk) error {
	d.once.Do(func() {
		converter := c.into(vector.New(c.to))
		if d.err = d.read(s, c.leaf, chunk, &converter); d.err != nil {
			return
		}
		d.entries, d.size = converter.out, converter.out.Len()
		if c.leaf.defined > c.leaf.present {
			d.entries.AppendNull()
		}
		if d.err = checkText(d.entries); d.err == nil {
			d.err = d.memory.Resize(d.entries.Size())
		}
	})
	return d.err
}

func (d *dictionary) read(s *source, l *leaf, chunk *chunk, converter *converter) error {
	pages, transcoder := newPageReader(s, l, chunk), newTranscoder(s, l)
	defer pages.release()
	defer transcoder.release()
	// A chunk of NULLs may have codes without a dictionary.
	if err := pages.readHeader(); err != nil || pages.header.Kind != decode.DictionaryPage {
		return err
	}
	_, body, err := pages.body()
	if err != nil {
		return err
	}
	count, encoding := pages.header.Values, pages.header.Encoding
	if encoding != parquet.Encodings.Plain && encoding != parquet.Encodings.PlainDict {
		return fmt.Errorf("a dictionary cannot have encoding %s", encoding)
	}
	values, err := transcoder.open(parquet.Encodings.Plain, body, count)
	if err != nil {
		return err
	}
	if !values.Holds(count) {
		return decode.ErrShort
	}
	const entrySize = 8 // an estimate, until the entries can be measured
	if err := d.memory.Resize(int64(len(body) + entrySize*count)); err != nil {
		return err
	}
	converter.out.Reserve(count + 1)
	if l.width == 0 {
		converter.stored().SetBuffer(make([]byte, 0, len(body)-4*count+decode.Slack))
	}
	if err := values.Read(converter.stored(), count); err != nil {
		return err
	}
	return converter.flush()
}
