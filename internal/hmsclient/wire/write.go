package wire

import (
	"context"
	"fmt"

	"github.com/apache/thrift/lib/go/thrift"
)

// Write encodes a value. It does not flush.
func Write(ctx context.Context, protocol thrift.TProtocol, value Value) error {
	switch v := value.(type) {
	case Bool:
		return protocol.WriteBool(ctx, bool(v))
	case Byte:
		return protocol.WriteByte(ctx, int8(v))
	case I16:
		return protocol.WriteI16(ctx, int16(v))
	case I32:
		return protocol.WriteI32(ctx, int32(v))
	case I64:
		return protocol.WriteI64(ctx, int64(v))
	case Double:
		return protocol.WriteDouble(ctx, float64(v))
	case String:
		return protocol.WriteString(ctx, string(v))
	case UUID:
		return protocol.WriteUUID(ctx, thrift.Tuuid(v))
	case Struct:
		return writeStruct(ctx, protocol, v)
	case List:
		return writeList(ctx, protocol, v)
	case Map:
		return writeMap(ctx, protocol, v)
	}
	return fmt.Errorf("cannot encode a %T", value)
}

func writeStruct(ctx context.Context, protocol thrift.TProtocol, s Struct) error {
	if err := protocol.WriteStructBegin(ctx, ""); err != nil {
		return err
	}
	for _, field := range s {
		if err := protocol.WriteFieldBegin(ctx, "", field.Value.Type(), field.ID); err != nil {
			return err
		}
		if err := Write(ctx, protocol, field.Value); err != nil {
			return err
		}
		if err := protocol.WriteFieldEnd(ctx); err != nil {
			return err
		}
	}
	if err := protocol.WriteFieldStop(ctx); err != nil {
		return err
	}
	return protocol.WriteStructEnd(ctx)
}

func writeList(ctx context.Context, protocol thrift.TProtocol, list List) error {
	begin, end := protocol.WriteListBegin, protocol.WriteListEnd
	if list.IsSet {
		begin, end = protocol.WriteSetBegin, protocol.WriteSetEnd
	}
	if err := begin(ctx, list.Of, len(list.Items)); err != nil {
		return err
	}
	for _, item := range list.Items {
		if err := Write(ctx, protocol, item); err != nil {
			return err
		}
	}
	return end(ctx)
}

func writeMap(ctx context.Context, protocol thrift.TProtocol, m Map) error {
	if err := protocol.WriteMapBegin(ctx, m.From, m.To, len(m.Entries)); err != nil {
		return err
	}
	for _, entry := range m.Entries {
		if err := Write(ctx, protocol, entry.Key); err != nil {
			return err
		}
		if err := Write(ctx, protocol, entry.Value); err != nil {
			return err
		}
	}
	return protocol.WriteMapEnd(ctx)
}
