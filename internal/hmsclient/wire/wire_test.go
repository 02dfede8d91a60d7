package wire_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/hmsclient/wire/wiretest"
)

var protocols = map[string]thrift.TProtocolFactory{
	"binary":  thrift.NewTBinaryProtocolFactoryConf(nil),
	"compact": thrift.NewTCompactProtocolFactoryConf(nil),
}

func decode(t *testing.T, protocol thrift.TProtocolFactory, message []byte) (wire.Struct, error) {
	return wire.ReadStruct(t.Context(), protocol.GetProtocol(thrift.NewStreamTransportR(bytes.NewReader(message))))
}

func TestAnyStructEncodesBackToItsBytes(t *testing.T) {
	for name, protocol := range protocols {
		for seed := range 300 {
			sent := wiretest.Encode(t, protocol, wiretest.AnyStruct.Example(seed))
			read, err := decode(t, protocol, sent)
			if err != nil || !bytes.Equal(wiretest.Encode(t, protocol, read), sent) {
				t.Fatalf("%s, seed %d: the bytes changed: %v", name, seed, err)
			}
		}
	}
}

func TestEncodingIsThriftBinary(t *testing.T) {
	got := wiretest.Encode(t, thrift.NewTBinaryProtocolFactoryConf(nil), wire.Args(wire.String("a"), nil, wire.Strings([]string{""})))
	want := "\x0b\x00\x01\x00\x00\x00\x01a" + "\x0f\x00\x03\x0b\x00\x00\x00\x01\x00\x00\x00\x00" + "\x00"
	if string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWithLeavesTheOriginalAlone(t *testing.T) {
	original := wire.Args(wire.String("a"), wire.String("b"))
	changed := original.With(1, nil).With(2, wire.String("c"))
	if original.Text(1)+original.Text(2) != "ab" || changed.Get(1) != nil || changed.Text(2) != "c" {
		t.Errorf("original %v, changed %v", original, changed)
	}
}

func TestBrokenInputIsAnError(t *testing.T) {
	for want, input := range map[string]string{
		"nested more than 64": strings.Repeat("\x0c\x00\x01", 1000),
		"limit of 100 MiB":    strings.Repeat("\x0b\x00\x01\x00\x10\x00\x00"+strings.Repeat("x", 1<<20), 101),
		"values":              strings.Repeat("\x02\x00\x01\x00", wire.MaxValues+1),
		"holds more than":     "\x0f\x00\x01\x08\x00\xff\xff\xff",     // A list that only announces as many.
		"3145728":             "\x0d\x00\x01\x08\x08\x00\x20\x00\x00", // So does this map.
		"unknown type 99":     "\x63\x00\x01",
		"size exceeded":       "\x0b\x00\x01\x7f\xff\xff\xff",
		"EOF":                 "\x0f\x00\x01\x08\x00\x00\xff\xff",
	} {
		if _, err := decode(t, protocols["binary"], []byte(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// FuzzReadStruct checks that whatever decodes is encoded to bytes that decode, and encode, to the same again.
// They may differ from the input, since Thrift has several spellings of a truth value and of a number.
func FuzzReadStruct(f *testing.F) {
	for _, protocol := range protocols {
		for seed := range 10 {
			f.Add(wiretest.Encode(f, protocol, wiretest.AnyStruct.Example(seed)))
		}
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		for name, protocol := range protocols {
			read, err := decode(t, protocol, message)
			if err != nil {
				continue
			}
			encoded := wiretest.Encode(t, protocol, read)
			again, err := decode(t, protocol, encoded)
			if err != nil || !bytes.Equal(wiretest.Encode(t, protocol, again), encoded) {
				t.Fatalf("%s: %#v became %#v, %v", name, read, again, err)
			}
		}
	})
}
