package glue

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"

	"terraform-provider-metastore/internal/store"
)

// objectsPerPage is the most databases, tables or functions that Glue lists in one call.
const objectsPerPage = 100

// A pager reads the page that a token names, and returns the token of the next.
type pager[T any] func(ctx context.Context, token *string) (page map[string]T, next *string, err error)

// A listing holds the objects of the pages that have been read so far, by name. It is safe for concurrent use.
type listing[T any] struct {
	fetch pager[T]

	mu       sync.Mutex
	objects  map[string]T
	next     *string
	complete bool
	refusal  error
	// pages counts the calls, and misses the names that were asked for before they were listed.
	pages, misses int
}

func newListing[T any](fetch pager[T]) *listing[T] {
	return &listing[T]{fetch: fetch, objects: map[string]T{}}
}

// advance reads one page. That may be short or empty, so only the lack of a token ends a listing.
func (l *listing[T]) advance(ctx context.Context) error {
	if l.refusal != nil {
		return l.refusal
	}
	page, next, err := l.fetch(ctx, l.next)
	if errors.Is(err, store.ErrRefused) {
		l.refusal = err
	}
	if err != nil {
		return err
	}
	known := len(l.objects)
	maps.Copy(l.objects, page)
	if l.next != nil && *l.next == aws.ToString(next) && len(l.objects) == known {
		return errors.New("a listing from Glue does not advance: a page with nothing new names itself as the next")
	}
	l.next, l.complete = next, aws.ToString(next) == ""
	l.pages++
	return nil
}

// names returns the first so many that are listed, or all for a negative limit, in order.
func (l *listing[T]) names(ctx context.Context, limit int) ([]string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for !l.complete && (limit < 0 || len(l.objects) < limit) {
		if err := l.advance(ctx); err != nil {
			return nil, err
		}
	}
	names := slices.Sorted(maps.Keys(l.objects))
	if limit >= 0 && limit < len(names) {
		names = names[:limit]
	}
	return names, nil
}

// noLimit has names list all.
const noLimit = -1

// missesPerPage is about how many single reads, made side by side, take as long as one page.
const missesPerPage = 10

// find returns the named objects as far as paging for them pays, and the names that a later page may have.
//
// Glue has no call that takes a list of names, and its filter pages through all the tables too. So the names that are asked
// for earn pages: 10,000 tables then take 100 calls, and a few tables of a huge database do not have all of it listed.
func (l *listing[T]) find(ctx context.Context, names []string) (found []T, unlisted []string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	isListed := func(name string) bool {
		object, listed := l.objects[name]
		if listed {
			found = append(found, object)
		}
		return listed
	}
	unlisted = slices.DeleteFunc(slices.Clone(names), isListed)
	l.misses += len(unlisted)
	for len(unlisted) > 0 && !l.complete && l.misses > 1 && l.pages <= l.misses/missesPerPage {
		if err := l.advance(ctx); err != nil {
			return found, unlisted, err
		}
		unlisted = slices.DeleteFunc(unlisted, isListed)
	}
	if l.complete {
		return found, nil, nil
	}
	return found, unlisted, nil
}

// one returns an object from the listing or else from a read of its own, which alone can say that it is gone.
func (l *listing[T]) one(ctx context.Context, name string, readAlone func() (T, error)) (object T, _ error) {
	found, _, err := l.find(ctx, []string{name})
	switch {
	case len(found) > 0:
		return found[0], nil
	case err != nil && !errors.Is(err, store.ErrRefused):
		return object, err
	}
	object, err = readAlone()
	if err == nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.objects[name] = object
	}
	return object, err
}
