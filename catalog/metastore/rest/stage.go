package rest

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"strconv"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table"

	"github.com/tarn-sql/tarn/catalog/metastore"
	"github.com/tarn-sql/tarn/sql/sqlerr"
)

type stagedCreation struct {
	Name       string                 `json:"name"`
	Location   string                 `json:"location,omitempty"`
	Schema     *iceberg.Schema        `json:"schema"`
	Spec       *iceberg.PartitionSpec `json:"partition-spec"`
	Order      *table.SortOrder       `json:"write-order"`
	Properties iceberg.Properties     `json:"properties"`
	Staged     bool                   `json:"stage-create"`
}

// Stage implements metastore.Stager.
func (s *store) Stage(ctx context.Context, name metastore.Name, wanted table.Metadata, placed bool) (table.Metadata, error) {
	url, err := s.relationURL(name, false)
	if err != nil {
		return nil, err
	}
	creation := stagedCreation{
		Name: name.Table, Schema: wanted.CurrentSchema(), Spec: new(wanted.PartitionSpec()), Order: new(wanted.SortOrder()),
		Properties: iceberg.Properties{table.PropertyFormatVersion: strconv.Itoa(wanted.Version())}, Staged: true,
	}
	maps.Copy(creation.Properties, wanted.Properties())
	if placed {
		creation.Location = wanted.Location()
	}
	body, err := json.Marshal(creation)
	if err != nil {
		return nil, err
	}
	answer, err := s.send(ctx, http.MethodPost, url.collection, body)
	if refusalIn(err).status == http.StatusConflict {
		return nil, metastore.TableExists(name)
	}
	var staged relation
	if err == nil {
		err = json.Unmarshal(answer, &staged)
	}
	if err != nil {
		return nil, s.describe(ctx, err)
	}
	metadata, err := table.ParseMetadataBytes(staged.Metadata)
	if err != nil {
		return nil, sqlerr.New(sqlerr.DataCorrupted, "the REST catalog staged %q with invalid metadata: %w", name, err)
	}
	return metadata, nil
}
