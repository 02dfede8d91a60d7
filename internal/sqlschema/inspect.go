package sqlschema

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
)

// An inspection is everything that planning needs to know of a database.
type inspection struct {
	dialect  dialect
	catalog  *catalog
	server   server
	labels   []label
	readings map[string]reading
}

// A label is a row of VERSION.
type label struct {
	id               int64
	version, comment string
}

func (s *session) inspect(ctx context.Context) (found *inspection, err error) {
	found = &inspection{dialect: s.dialect}
	found.catalog, found.server, err = s.dialect.inspect(ctx, s)
	if err == nil && len(found.catalog.Tables) > 0 {
		found.labels, err = s.readLabels(ctx, found.catalog)
	}
	if err == nil && len(found.catalog.Tables) > 0 {
		found.readings, err = s.readCounters(ctx, found.catalog)
	}
	if err != nil {
		return nil, fmt.Errorf("inspecting %s: %w", s.db, err)
	}
	return found, nil
}

const labelsQuery template = `SELECT {VERSION.VER_ID}, {.SCHEMA_VERSION}, COALESCE({.VERSION_COMMENT}, '') FROM {VERSION} ORDER BY 1`

func (s *session) readLabels(ctx context.Context, schema *catalog) ([]label, error) {
	query, complete := labelsQuery.expand(s.dialect, schema)
	if !complete {
		return nil, nil
	}
	var labels []label
	err := s.query(ctx, query, nil, func(rows *sql.Rows) error {
		var l label
		err := rows.Scan(&l.id, &l.version, &l.comment)
		labels = append(labels, l)
		return err
	})
	return labels, err
}

// differences compares a catalog with a version, as far as this server can hold it.
func (in *inspection) differences(version string, schema *catalog) []difference {
	return slices.DeleteFunc(diff(in.dialect.engine(), in.dialect.model(version), schema), func(d difference) bool {
		return d.kind == missingCheck && in.server.ignoresChecks
	})
}

// Inspect reports what the database holds, and changes nothing. Of the request it uses only
// Managed and Ignore.
func (db Database) Inspect(ctx context.Context, request Request) (State, error) {
	s, err := db.openLocked(ctx)
	if errors.Is(err, errNoDatabase) {
		return State{Condition: Empty}, nil
	}
	if err != nil {
		return State{}, err
	}
	defer s.close()
	found, err := s.inspect(ctx)
	if err != nil {
		return State{}, err
	}
	return found.state(request), nil
}
