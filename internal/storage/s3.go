package storage

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// bodyAttempts is how often a range is asked for when its body breaks off, which the SDK does not retry.
const bodyAttempts = 3

func objectKey(p place) string {
	return strings.TrimPrefix(p.path, "/")
}

// list relies on continuation tokens alone: some stores list out of order, or lose keys with StartAfter.
func (b *s3Buckets) list(ctx context.Context, directory place, yield func(Entry) bool) error {
	prefix := strings.TrimPrefix(Join(directory.path, ""), "/")
	request := &s3.ListObjectsV2Input{
		Bucket: &directory.authority, Prefix: &prefix, Delimiter: aws.String("/"), EncodingType: types.EncodingTypeUrl,
	}
	exists := prefix == ""
	for tokens := map[string]bool{"": true}; ; {
		var page *s3.ListObjectsV2Output
		err := b.call(ctx, directory.authority, func(ctx context.Context, client *s3.Client) (err error) {
			page, err = client.ListObjectsV2(ctx, request)
			return err
		})
		if err != nil {
			return s3Error(err, "s3:ListBucket", directory.authority)
		}
		entries, err := pageEntries(page, prefix)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			// No name is left of the directory's own marker.
			exists = true
			if entry.Name != "" && !yield(entry) {
				return nil
			}
		}
		if !*page.IsTruncated {
			break
		}
		token := aws.ToString(page.NextContinuationToken)
		if tokens[token] {
			return errors.New("the server cut the listing short, and gave no way to continue it")
		}
		tokens[token], request.ContinuationToken = true, &token
	}
	if !exists {
		return b.explainEmpty(ctx, directory)
	}
	return nil
}

// explainEmpty tells a missing directory from a file, and from an empty one that EMR has marked.
func (b *s3Buckets) explainEmpty(ctx context.Context, directory place) error {
	return b.call(ctx, directory.authority, func(ctx context.Context, client *s3.Client) error {
		file, err := client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &directory.authority, Key: aws.String(objectKey(directory))})
		if err == nil && aws.ToInt64(file.ContentLength) > 0 {
			return ErrNotDirectory
		}
		if err == nil || isAbsent(err) {
			_, err = client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &directory.authority, Key: aws.String(objectKey(directory) + "_$folder$")})
		}
		if isAbsent(err) {
			return errMissing
		}
		return err
	})
}

// isAbsent reads the answer to a HEAD request, which denies a missing key to those who may not list.
func isAbsent(err error) bool {
	return httpStatus(err) == http.StatusNotFound || httpStatus(err) == http.StatusForbidden
}

func pageEntries(page *s3.ListObjectsV2Output, prefix string) ([]Entry, error) {
	if page.IsTruncated == nil {
		return nil, errors.New("the answer is no S3 listing: check storage.s3.endpoint and use_path_style")
	}
	entries := make([]Entry, 0, len(page.CommonPrefixes)+len(page.Contents))
	for _, directory := range page.CommonPrefixes {
		entries = append(entries, Entry{Name: aws.ToString(directory.Prefix), Dir: true})
	}
	for _, object := range page.Contents {
		entries = append(entries, Entry{Name: aws.ToString(object.Key), Size: aws.ToInt64(object.Size), Modified: aws.ToTime(object.LastModified)})
	}
	for i, entry := range entries {
		key, err := entry.Name, error(nil)
		if page.EncodingType == types.EncodingTypeUrl {
			key, err = url.QueryUnescape(key)
		}
		name, inside := strings.CutPrefix(key, prefix)
		name, isDirectory := strings.CutSuffix(name, "/")
		if err != nil || !inside || strings.Contains(name, "/") {
			return nil, fmt.Errorf("the server listed %.200q, which is not directly in that directory", entry.Name)
		}
		entries[i].Name = name
		if isDirectory {
			entries[i] = Entry{Name: name, Dir: true}
		}
	}
	return entries, nil
}

func (b *s3Buckets) readRange(ctx context.Context, file place, offset, length int64) ([]byte, error) {
	request := &s3.GetObjectInput{
		Bucket: &file.authority, Key: aws.String(objectKey(file)), Range: aws.String(fmt.Sprintf("bytes=%d-%d", offset, offset+length-1)),
	}
	var content []byte
	err := b.call(ctx, file.authority, func(ctx context.Context, client *s3.Client) (broken error) {
		for range bodyAttempts {
			object, err := client.GetObject(ctx, request)
			if err != nil {
				return err
			}
			if object.ContentRange == nil && offset > 0 {
				return errors.Join(errors.New("the server does not serve ranges"), object.Body.Close())
			}
			content, broken = io.ReadAll(io.LimitReader(object.Body, length))
			_ = object.Body.Close()
			if broken == nil {
				break
			}
		}
		return broken
	})
	switch {
	case httpStatus(err) == http.StatusRequestedRangeNotSatisfiable:
		return nil, nil
	case errorCode(err) == "NoSuchKey":
		return nil, errMissing
	case err != nil:
		return nil, s3Error(err, "s3:GetObject", file.authority+file.path)
	}
	return content, nil
}

func (b *s3Buckets) create(ctx context.Context, file place, content []byte) error {
	key := aws.String(objectKey(file))
	err := b.call(ctx, file.authority, func(ctx context.Context, client *s3.Client) error {
		// Older stores ignore If-None-Match.
		_, err := client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &file.authority, Key: key})
		if err == nil {
			return fs.ErrExist
		}
		if !isAbsent(err) {
			return err
		}
		_, err = client.PutObject(ctx, &s3.PutObjectInput{
			Bucket: &file.authority, Key: key, Body: bytes.NewReader(content), IfNoneMatch: aws.String("*"),
		})
		return err
	})
	if httpStatus(err) == http.StatusPreconditionFailed || errorCode(err) == "ConditionalRequestConflict" {
		return fs.ErrExist
	}
	return s3Error(err, "s3:PutObject", file.authority+file.path)
}
