package fileschema

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"terraform-provider-metastore/internal/hivetype"
)

// What [Read] can say of a file. Any other error is the reader's.
var (
	// ErrOtherFormat is a file that is not Parquet, ORC or Avro.
	ErrOtherFormat = errors.New("not a Parquet, ORC or Avro file")
	// ErrDamaged is a file that no engine can read.
	ErrDamaged = errors.New("damaged or incomplete")
	// ErrBeyondReader is a file that may be sound.
	ErrBeyondReader = errors.New("its columns cannot be read here")
)

// Limits on what one file can cost, whatever it claims.
const (
	// firstRead takes a small file, and most footers, in one request.
	firstRead      = 64 << 10
	maxSchemaBytes = 4 << 20
	maxTypes       = 50_000
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

func beyondReader(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrBeyondReader, fmt.Sprintf(format, args...))
}

// Read tells a file's format by its content, and returns its columns. With [ErrDamaged] and
// [ErrBeyondReader], the format is still set.
func Read(file io.ReaderAt, size int64) (schema Schema, err error) {
	s := &source{file: file, size: size}
	head, err := s.read(0, min(size, firstRead))
	switch {
	case err != nil:
	case bytes.HasPrefix(head, []byte(parquetMagic)), bytes.HasPrefix(head, []byte(encryptedParquetMagic)):
		schema.Format = Parquet
		schema.Columns, err = readParquet(s)
	case bytes.HasPrefix(head, []byte(orcMagic)):
		schema.Format = ORC
		schema.Columns, err = readORC(s)
	case bytes.HasPrefix(head, []byte(avroMagic)):
		schema, err = readAvro(s, head)
		schema.Format = Avro
	default:
		err = ErrOtherFormat
	}
	return schema, err
}

// A source is a file, with the range that was last read from it.
type source struct {
	file   io.ReaderAt
	size   int64
	offset int64
	buffer []byte
}

func (s *source) read(offset, length int64) ([]byte, error) {
	if offset < 0 || length < 0 || length > s.size-offset {
		return nil, damaged("it is shorter than its footer says")
	}
	if offset < s.offset || offset+length > s.offset+int64(len(s.buffer)) {
		content := make([]byte, length)
		if n, err := s.file.ReadAt(content, offset); n < len(content) {
			return nil, err
		}
		s.offset, s.buffer = offset, content
	}
	return s.buffer[offset-s.offset:][:length], nil
}

func (s *source) tail() ([]byte, error) {
	length := min(s.size, firstRead)
	return s.read(s.size-length, length)
}

// A budget bounds the tree that a schema unfolds into, and keeps the first fault found in it.
type budget struct {
	types, depth int
	err          error
}

// enter accounts for one type. If it returns true, leave must follow.
func (b *budget) enter() bool {
	b.types++
	switch {
	case b.types > maxTypes:
		b.fail(beyondReader("it has more than %d columns and nested fields", maxTypes))
	case b.depth > hivetype.MaxDepth:
		b.fail(beyondReader("a type is nested more than %d levels deep", hivetype.MaxDepth))
	}
	b.depth++
	return b.err == nil
}

func (b *budget) leave() { b.depth-- }

func (b *budget) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}
