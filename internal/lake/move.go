package lake

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"terraform-provider-metastore/internal/storage"
)

// A Move is a partition's change of directory.
type Move struct {
	From, To string
}

// Hiding returns the names of the moves that would hide rows: their new directory holds no data, and
// their old one does or may. A metastore makes empty directories, and a move of files leaves them behind.
func Hiding(ctx context.Context, files storage.Reader, moves map[string]Move) (map[string]bool, error) {
	var mu sync.Mutex
	hiding := map[string]bool{}
	err := forEach(ctx, slices.Collect(maps.Keys(moves)), func(ctx context.Context, name string) error {
		if filled, err := holdsData(ctx, files, moves[name].To); filled || err != nil {
			return err
		}
		if filled, err := holdsData(ctx, files, moves[name].From); filled || err != nil {
			mu.Lock()
			defer mu.Unlock()
			hiding[name] = true
		}
		return nil
	})
	return hiding, err
}

func holdsData(ctx context.Context, files storage.Reader, directory string) (bool, error) {
	for entry, err := range files.List(ctx, directory) {
		if errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil || isDataFile(entry) || entry.Dir && !isHidden(entry.Name) {
			return err == nil, err
		}
	}
	return false, nil
}
