package table

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/iceberg-go"
	icebergtable "github.com/apache/iceberg-go/table"
	"github.com/twmb/avro/ocf"

	"github.com/tarn-sql/tarn/storage/parallel"
)

// These estimate the memory of decoded records, most of which is iceberg-go's maps of statistics.
const (
	listBytes     = 256
	manifestBytes = 512
	entryBytes    = 2048
	columnBytes   = 448
)

// unknownCount is iceberg-go's mark for a count that format 1 lets a writer leave out.
const unknownCount = -1

// liveFile is a manifest entry that is not deleted, with the maps that iceberg-go would copy at each call.
type liveFile struct {
	iceberg.ManifestEntry
	partition    map[int]any
	nulls, nans  map[int]int64
	lower, upper map[int][]byte
}

// Format returns a file's format in upper case, which not every writer uses.
func Format(file iceberg.DataFile) iceberg.FileFormat {
	return iceberg.FileFormat(strings.ToUpper(string(file.FileFormat())))
}

// Manifests returns a snapshot's manifests. A nil snapshot, which is an empty table's, has none.
func (l *Loader) Manifests(ctx context.Context, snapshot *icebergtable.Snapshot) ([]iceberg.ManifestFile, error) {
	if snapshot == nil {
		return nil, nil
	}
	if snapshot.ManifestList == "" {
		paths := snapshot.ManifestLocations
		return parallel.Map(ctx, paths, parallel.Requests, func(ctx context.Context, path string) (iceberg.ManifestFile, error) {
			return l.inlineManifest(ctx, path, snapshot.SnapshotID)
		})
	}
	key := cacheKey{path: snapshot.ManifestList}
	list, err := l.load(ctx, "manifest list", key, func(data []byte) (decoded, error) {
		manifests, err := iceberg.ReadManifestList(bytes.NewReader(data))
		if err == nil && len(manifests) == 0 && snapshot.Summary != nil &&
			snapshot.Summary.Properties.GetInt64("total-data-files", 0) > 0 {
			err = errors.New("it is empty, but its snapshot has data files")
		}
		return decoded{manifests: manifests, bytes: listBytes + manifestBytes*int64(len(manifests))}, err
	})
	return list.manifests, err
}

// inlineManifest describes a manifest that a format 1 snapshot names itself. Only its header has its partition spec.
func (l *Loader) inlineManifest(ctx context.Context, path string, snapshotID int64) (iceberg.ManifestFile, error) {
	describe := func(length int, specID int64) iceberg.ManifestFile {
		return iceberg.NewManifestFile(1, path, int64(length), int32(specID), snapshotID).
			AddedFiles(unknownCount).ExistingFiles(unknownCount).DeletedFiles(unknownCount).
			AddedRows(unknownCount).ExistingRows(unknownCount).DeletedRows(unknownCount).Build()
	}
	file, err := l.load(ctx, "manifest", manifestKey(describe(0, 0)), func(data []byte) (decoded, error) {
		asciiNames(data)
		container, err := ocf.NewReader(bytes.NewReader(data))
		if err != nil {
			return decoded{}, err
		}
		defer func() { _ = container.Close() }() // it only reads memory
		var specID int64
		if text, given := container.Metadata()["partition-spec-id"]; given {
			if specID, err = strconv.ParseInt(string(text), 10, 32); err != nil {
				return decoded{}, err
			}
		}
		return decodeManifest(describe(len(data), specID), data)
	})
	if err != nil {
		return nil, err
	}
	return file.manifests[0], nil
}

// Entries returns all of a manifest's entries, also those that record a deletion.
func (l *Loader) Entries(ctx context.Context, manifest iceberg.ManifestFile) ([]iceberg.ManifestEntry, error) {
	file, err := l.manifest(ctx, manifest)
	return file.entries, err
}

func (l *Loader) manifest(ctx context.Context, manifest iceberg.ManifestFile) (decoded, error) {
	return l.load(ctx, "manifest", manifestKey(manifest), func(data []byte) (decoded, error) {
		asciiNames(data)
		return decodeManifest(manifest, data)
	})
}

// manifestKey includes what entries inherit from the manifest list, which changes when a commit is retried.
func manifestKey(manifest iceberg.ManifestFile) cacheKey {
	firstRowID := int64(unknownCount)
	if assigned := manifest.FirstRowID(); assigned != nil {
		firstRowID = *assigned
	}
	return cacheKey{manifest.FilePath(), fmt.Sprint(manifest.SnapshotID(), manifest.SequenceNum(), firstRowID)}
}

func decodeManifest(manifest iceberg.ManifestFile, data []byte) (decoded, error) {
	entries, err := iceberg.ReadManifest(manifest, bytes.NewReader(withContentKey(data, manifest)), false)
	if err != nil {
		return decoded{}, err
	}
	result := decoded{manifests: []iceberg.ManifestFile{manifest}, entries: entries, bytes: manifestBytes}
	for _, entry := range entries {
		file := entry.DataFile()
		lower := file.LowerBoundValues()
		nulls := file.NullValueCounts()
		result.bytes += entryBytes + columnBytes*int64(max(len(lower), len(nulls)))
		switch {
		case entry.Status() == iceberg.EntryStatusDELETED:
		case entry.SequenceNum() < 0 || file.Count() < 0:
			return decoded{}, fmt.Errorf("file %q has no valid sequence number or row count", file.FilePath())
		default:
			result.live = append(result.live,
				liveFile{entry, file.Partition(), nulls, file.NaNValueCounts(), lower, file.UpperBoundValues()})
		}
	}
	// Avro has no end marker, so a file that was cut between two blocks reads without an error.
	if listed := int(manifest.AddedDataFiles()) + int(manifest.ExistingDataFiles()); len(result.live) < listed {
		return decoded{}, fmt.Errorf("it has %d of the %d files that are listed for it", len(result.live), listed)
	}
	return result, nil
}

// withContentKey adds the manifest list's word on what a manifest holds to a header that lacks it, as one does that
// was copied by a plain Avro tool. iceberg-go would take it for a manifest of data files.
func withContentKey(data []byte, manifest iceberg.ManifestFile) []byte {
	const magic = "Obj\x01"
	avroString := func(s string) []byte { return append(binary.AppendVarint(nil, int64(len(s))), s...) }
	key := avroString("content")
	header, isAvro := bytes.CutPrefix(data, []byte(magic))
	if !isAvro || bytes.Contains(header, key) {
		return data
	}
	// The header is a map, which may have any number of counted blocks.
	count, value := binary.AppendVarint(nil, 1), avroString(manifest.ManifestContent().String())
	return slices.Concat([]byte(magic), count, key, value, header)
}
