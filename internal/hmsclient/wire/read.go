package wire

import (
	"context"
	"fmt"

	"github.com/apache/thrift/lib/go/thrift"
)

// Limits on one message, so that a broken peer cannot exhaust the stack or the heap.
const (
	// MaxBytes is also the limit that a metastore has by default.
	MaxBytes = 100 << 20
	// MaxValues holds a batch of 300 partitions of 2,500 columns, at four values for a column.
	MaxValues = 3 << 20
	MaxDepth  = 64
)

// ErrTooLarge is a message of more than MaxBytes.
var ErrTooLarge = fmt.Errorf("the message is larger than the limit of %d MiB", MaxBytes>>20)

var errTooManyValues = fmt.Errorf("the message holds more than %d values", MaxValues)

// ReadStruct decodes the next struct. Memory grows with the bytes that arrive, never with a claimed size.
func ReadStruct(ctx context.Context, protocol thrift.TProtocol) (Struct, error) {
	r := reader{protocol: protocol}
	return r.readStruct(ctx, 0)
}

type reader struct {
	protocol thrift.TProtocol
	values   int
	// bytes counts strings, since Thrift bounds each of them but not their sum.
	bytes int
}

func (r *reader) read(ctx context.Context, kind thrift.TType, depth int) (Value, error) {
	r.values++
	if r.values > MaxValues {
		return nil, errTooManyValues
	}
	if depth > MaxDepth {
		return nil, fmt.Errorf("the message is nested more than %d levels deep", MaxDepth)
	}
	switch kind {
	case thrift.BOOL:
		v, err := r.protocol.ReadBool(ctx)
		return Bool(v), err
	case thrift.BYTE:
		v, err := r.protocol.ReadByte(ctx)
		return Byte(v), err
	case thrift.I16:
		v, err := r.protocol.ReadI16(ctx)
		return I16(v), err
	case thrift.I32:
		v, err := r.protocol.ReadI32(ctx)
		return I32(v), err
	case thrift.I64:
		v, err := r.protocol.ReadI64(ctx)
		return I64(v), err
	case thrift.DOUBLE:
		v, err := r.protocol.ReadDouble(ctx)
		return Double(v), err
	case thrift.STRING:
		v, err := r.protocol.ReadString(ctx)
		r.bytes += len(v)
		if r.bytes > MaxBytes {
			return nil, ErrTooLarge
		}
		return String(v), err
	case thrift.UUID:
		v, err := r.protocol.ReadUUID(ctx)
		return UUID(v), err
	case thrift.STRUCT:
		return r.readStruct(ctx, depth+1)
	case thrift.LIST, thrift.SET:
		return r.readList(ctx, kind == thrift.SET, depth+1)
	case thrift.MAP:
		return r.readMap(ctx, depth+1)
	}
	return nil, fmt.Errorf("the message holds a value of unknown type %d", kind)
}

func (r *reader) readStruct(ctx context.Context, depth int) (Struct, error) {
	if _, err := r.protocol.ReadStructBegin(ctx); err != nil {
		return nil, err
	}
	s := Struct{}
	for {
		_, kind, id, err := r.protocol.ReadFieldBegin(ctx)
		if err != nil {
			return nil, err
		}
		if kind == thrift.STOP {
			return s, r.protocol.ReadStructEnd(ctx)
		}
		value, err := r.read(ctx, kind, depth)
		if err != nil {
			return nil, err
		}
		if err := r.protocol.ReadFieldEnd(ctx); err != nil {
			return nil, err
		}
		s = append(s, Field{id, value})
	}
}

func (r *reader) readList(ctx context.Context, isSet bool, depth int) (List, error) {
	begin, end := r.protocol.ReadListBegin, r.protocol.ReadListEnd
	if isSet {
		begin, end = r.protocol.ReadSetBegin, r.protocol.ReadSetEnd
	}
	kind, size, err := begin(ctx)
	if err != nil {
		return List{}, err
	}
	if size > MaxValues-r.values {
		return List{}, errTooManyValues
	}
	list := List{IsSet: isSet, Of: kind}
	for range size {
		item, err := r.read(ctx, kind, depth)
		if err != nil {
			return List{}, err
		}
		list.Items = append(list.Items, item)
	}
	return list, end(ctx)
}

func (r *reader) readMap(ctx context.Context, depth int) (Map, error) {
	from, to, size, err := r.protocol.ReadMapBegin(ctx)
	if err != nil {
		return Map{}, err
	}
	if size > (MaxValues-r.values)/2 {
		return Map{}, errTooManyValues
	}
	m := Map{From: from, To: to}
	for range size {
		key, err := r.read(ctx, from, depth)
		if err != nil {
			return Map{}, err
		}
		value, err := r.read(ctx, to, depth)
		if err != nil {
			return Map{}, err
		}
		m.Entries = append(m.Entries, Entry{key, value})
	}
	return m, r.protocol.ReadMapEnd(ctx)
}
