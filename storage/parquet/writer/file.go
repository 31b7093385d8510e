package writer

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"sync"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/metadata"

	"github.com/tarn-sql/tarn/sql/types"
)

const (
	magic = "PAR1"
	// createdBy has the form that Java's reader parses.
	createdBy     = "tarn version 1"
	maxWriteBytes = 256 << 10
)

// Summary describes a finished file.
type Summary struct {
	Rows, Bytes int64
	// SplitOffsets has where each row group starts.
	SplitOffsets []int64
	// Leaves has every column and part of one that is not nested, in the schema's order.
	Leaves []Leaf
}

// Leaf describes one Parquet column of a file.
type Leaf struct {
	FieldID  int
	Type     types.Type
	Repeated bool  // whether it is under a list or a map
	Bytes    int64 // compressed
	Statistics
}

// File is a Parquet file being written. It is safe for concurrent use.
type File struct {
	size atomic.Int64

	mutex   sync.Mutex
	out     io.Writer
	footer  *metadata.FileMetaDataBuilder
	summary Summary
	err     error // after a failed write the offsets are unknown
}

// NewFile starts a file. The caller closes out, after Finish.
func NewFile(out io.Writer, schema *Schema) *File {
	properties := parquet.NewWriterProperties(parquet.WithCompression(schema.codec), parquet.WithCreatedBy(createdBy))
	f := &File{out: out, footer: metadata.NewFileMetadataBuilder(schema.parquet, properties, nil)}
	for _, leaf := range schema.leaves {
		t := leaf.field.Type
		f.summary.Leaves = append(f.summary.Leaves, Leaf{
			FieldID: leaf.field.ID, Type: t, Repeated: leaf.repetition > 0,
			Statistics: Statistics{Min: types.Null(t), Max: types.Null(t)},
		})
	}
	return f
}

// Size returns the bytes written so far.
func (f *File) Size() int64 { return f.size.Load() }

// Write adds a row group of the file's schema, if it has rows, and empties it for reuse.
func (f *File) Write(group *RowGroup) error {
	if group.err != nil || group.rows == 0 {
		return group.err
	}
	defer group.Close()
	if err := group.finish(); err != nil {
		return err
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.err == nil {
		f.err = f.writeRowGroup(group)
	}
	return f.err
}

func (f *File) writeRowGroup(group *RowGroup) error {
	out := bufio.NewWriterSize(f.out, int(min(group.size, maxWriteBytes)))
	f.start(out)
	f.summary.Rows += int64(group.rows)
	f.summary.SplitOffsets = append(f.summary.SplitOffsets, f.Size())
	described := f.footer.AppendRowGroup()
	described.SetNumRows(group.rows)
	for i := range group.chunks {
		c := &group.chunks[i]
		if err := c.describe(described.NextColumnChunk(), f.Size()); err != nil {
			return err
		}
		f.put(out, c.dictionaryPage)
		f.put(out, c.pages...)
		f.summary.Leaves[i].Bytes += c.compressed
		f.summary.Leaves[i].merge(c.statistics)
	}
	if err := described.Finish(0, int16(len(f.summary.SplitOffsets)-1)); err != nil {
		return err
	}
	return out.Flush()
}

func (f *File) start(out *bufio.Writer) {
	if f.Size() == 0 {
		f.put(out, []byte(magic))
	}
}

func (f *File) put(out *bufio.Writer, pieces ...[]byte) {
	for _, piece := range pieces {
		_, _ = out.Write(piece) // Flush returns the error
		f.size.Add(int64(len(piece)))
	}
}

// describe fills in the metadata of a finished chunk that starts at offset.
func (c *chunk) describe(described *metadata.ColumnChunkMetaDataBuilder, offset int64) error {
	info := metadata.ChunkMetaInfo{
		NumValues: c.statistics.Values, IndexPageOffset: -1, DataPageOffset: offset + int64(len(c.dictionaryPage)),
		CompressedSize: c.compressed, UncompressedSize: c.decompressed,
	}
	pages := metadata.EncodingStats{DataEncodingStats: map[parquet.Encoding]int32{}}
	if c.codedPages > 0 {
		info.DictPageOffset = offset
		pages.DictEncodingStats = map[parquet.Encoding]int32{parquet.Encodings.Plain: 1}
		pages.DataEncodingStats[parquet.Encodings.RLEDict] = int32(c.codedPages)
	}
	if others := len(c.pages) - c.codedPages; others > 0 {
		pages.DataEncodingStats[parquet.Encodings.Plain] = int32(others)
	}
	c.statistics.describe(described)
	// With these flags the builder lists the encodings that the data pages used, and PLAIN for a dictionary page.
	return described.Finish(info, false, c.codedPages > 0, pages)
}

// Finish writes the footer. It is the last call.
func (f *File) Finish() (Summary, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.err != nil {
		return Summary{}, f.err
	}
	described, err := f.footer.Finish()
	if err != nil {
		return Summary{}, err
	}
	var footer bytes.Buffer
	if _, err := described.WriteTo(&footer, nil); err != nil {
		return Summary{}, err
	}
	out := bufio.NewWriter(f.out)
	f.start(out)
	f.put(out, footer.Bytes(), binary.LittleEndian.AppendUint32(nil, uint32(footer.Len())), []byte(magic))
	f.summary.Bytes = f.Size()
	return f.summary, out.Flush()
}
