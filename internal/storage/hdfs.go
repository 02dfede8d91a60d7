package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/colinmarc/hdfs/v2"
)

// hdfsPage is the default of dfs.ls.limit.
const hdfsPage = 1000

// list yields nothing before it has everything, since a listing starts again after a failover.
func (h *hdfsClusters) list(ctx context.Context, directory place, yield func(Entry) bool) error {
	var pages [][]Entry
	err := h.call(ctx, directory, "read and execute permission on the directory", func(client *hdfs.Client) (err error) {
		pages, err = readDirectory(client, directory.path)
		return err
	})
	if err != nil {
		return err
	}
	for _, page := range pages {
		if slices.ContainsFunc(page, func(entry Entry) bool { return !yield(entry) }) {
			break
		}
	}
	return nil
}

func readDirectory(client *hdfs.Client, directory string) (pages [][]Entry, err error) {
	handle, err := client.Open(directory)
	if err != nil {
		return nil, err
	}
	defer handle.Close()
	if !handle.Stat().IsDir() {
		return nil, ErrNotDirectory
	}
	for {
		infos, err := handle.Readdir(hdfsPage)
		if err != nil && !errors.Is(err, io.EOF) || errors.As(err, new(*fs.PathError)) { // A lost connection wraps EOF.
			return nil, err
		}
		page := make([]Entry, len(infos))
		for i, info := range infos {
			page[i] = Entry{Name: info.Name(), Dir: info.IsDir()}
			if !info.IsDir() {
				page[i].Size, page[i].Modified = info.Size(), info.ModTime()
			}
		}
		pages = append(pages, page)
		if len(page) < hdfsPage {
			return pages, nil
		}
	}
}

func (h *hdfsClusters) readRange(ctx context.Context, file place, offset, length int64) (content []byte, err error) {
	err = h.call(ctx, file, "read permission on the file", func(client *hdfs.Client) error {
		handle, err := client.Open(file.path)
		if err != nil {
			return err
		}
		defer handle.Close()
		if handle.Stat().IsDir() {
			return errNotFile
		}
		if err := handle.SetDeadline(time.Now().Add(hdfsTimeout)); err != nil {
			return err
		}
		content, err = readWithin(handle, handle.Stat().Size(), offset, length)
		return err
	})
	return content, err
}

func (h *hdfsClusters) create(ctx context.Context, file place, content []byte) error {
	umask, err := h.umask()
	if err != nil {
		return err
	}
	return h.call(ctx, file, "write and execute permission on the directory", func(client *hdfs.Client) error {
		defaults, err := client.ServerDefaults()
		if err != nil {
			return err
		}
		if err := client.MkdirAll(path.Dir(file.path), 0o777&^umask); errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s: %w", path.Dir(file.path), ErrNotDirectory)
		} else if err != nil {
			return err
		}
		writer, err := client.CreateFile(file.path, defaults.Replication, defaults.BlockSize, 0o666&^umask)
		if err != nil {
			return err
		}
		if err := writeAndClose(ctx, writer, content); err != nil {
			return fmt.Errorf("%w: %w", errIncomplete, err)
		}
		return nil
	})
}

var errIncomplete = errors.New("the new file is incomplete")

func writeAndClose(ctx context.Context, writer *hdfs.FileWriter, content []byte) error {
	deadline := time.Now().Add(hdfsTimeout)
	if err := writer.SetDeadline(deadline); err != nil {
		return err
	}
	if len(content) > 0 {
		if _, err := writer.Write(content); err != nil {
			return err
		}
	}
	// The name node completes a file only once a data node has reported its last block.
	for attempt := 0; ; attempt++ {
		if err := writer.Close(); !hdfs.IsErrReplicating(err) || time.Now().After(deadline) {
			return err
		}
		if err := backOff(ctx, attempt); err != nil {
			return err
		}
	}
}
