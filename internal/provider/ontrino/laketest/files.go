package laketest

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"terraform-provider-metastore/internal/testenv"
)

// Files returns a checksum of each of the lake's files, by its path. The server is nil for a lake on the local disk.
func (l Lake) Files(t *testing.T, server *testenv.S3) map[string]string {
	t.Helper()
	files, read := map[string]string{}, l.localFiles
	if server != nil {
		read = func(files map[string]string) error { return l.filesOnS3(t, server, files) }
	}
	if err := read(files); err != nil || len(files) == 0 {
		t.Fatalf("%s has %d files: %v", l.Root, len(files), err)
	}
	return files
}

func (l Lake) localFiles(files map[string]string) error {
	root := os.DirFS(strings.TrimPrefix(l.Root, "file:"))
	return fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(root, path)
		files[path] = fmt.Sprintf("%x", sha256.Sum256(content))
		return err
	})
}

func (l Lake) filesOnS3(t *testing.T, server *testenv.S3, files map[string]string) error {
	_, prefix, _ := strings.Cut(l.Root, "://"+testenv.S3Bucket+"/")
	pages := s3.NewListObjectsV2Paginator(server.Client(testenv.S3Reader), &s3.ListObjectsV2Input{Bucket: aws.String(testenv.S3Bucket), Prefix: &prefix})
	for pages.HasMorePages() {
		page, err := pages.NextPage(t.Context())
		if err != nil {
			return err
		}
		for _, file := range page.Contents {
			if !strings.HasSuffix(*file.Key, "/") { // A metastore marks the directories of new tables so.
				files[*file.Key] = *file.ETag + " " + file.LastModified.String()
			}
		}
	}
	return nil
}
