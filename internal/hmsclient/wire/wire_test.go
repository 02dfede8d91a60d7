package wire_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/hmsclient/wire/wiretest"
)

func TestAnyStructEncodesBackToItsBytes(t *testing.T) {
	for name, protocol := range map[string]thrift.TProtocolFactory{
		"binary":  thrift.NewTBinaryProtocolFactoryConf(nil),
		"compact": thrift.NewTCompactProtocolFactoryConf(nil),
	} {
		for seed := range 300 {
			sent := wiretest.Encode(t, protocol, wiretest.AnyStruct.Example(seed))
			read, err := wire.ReadStruct(t.Context(), protocol.GetProtocol(&thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(sent)}))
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
		"unknown type 99":     "\x63\x00\x01",
		"size exceeded":       "\x0b\x00\x01\x7f\xff\xff\xff",
		"EOF":                 "\x0f\x00\x01\x08\x00\xff\xff\xff",
	} {
		transport := thrift.NewStreamTransportR(strings.NewReader(input))
		if _, err := wire.ReadStruct(t.Context(), thrift.NewTBinaryProtocolConf(transport, nil)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
