package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/emr"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/kerberos"
	"terraform-provider-metastore/internal/sitefile"
)

// An oversizedInput lies past one of the limits that the documentation states.
type oversizedInput struct {
	name string
	// phrase is in the error that names the limit.
	phrase string
	// refuse builds the input, with any files in the working directory, and submits it.
	refuse func() error
}

var oversizedInputs = []oversizedInput{
	{"A type of more than 1 MiB", "limit of 1 MiB", func() error {
		return failure(hivetype.Parse("struct<" + strings.Repeat("a:int,", hivetype.MaxBytes) + ">"))
	}},
	{"A type nested 100,000 deep", "100 levels", func() error { return failure(hivetype.Parse(strings.Repeat("array<", 100_000))) }},
	{"10,001 columns", "limit is 10000", func() error {
		return catalog.Table{Columns: make([]catalog.Column, catalog.MaxColumns+1)}.Validate().Err()
	}},
	{"10,001 parameters", "limit is 10000", func() error {
		parameters := map[string]string{}
		for i := range catalog.MaxParameters + 1 {
			parameters[fmt.Sprint(i)] = ""
		}
		return catalog.Table{Parameters: parameters}.Validate().Err()
	}},
	{"100,001 partitions", "is 100000", func() error { return catalog.CheckPartitionCount(catalog.MaxPartitions + 1).Err() }},
	{"A view of more than 1 MiB", "limit is 1048576", func() error {
		return catalog.Table{Type: catalog.VirtualView, SQL: strings.Repeat("a ", 1<<20)}.Validate().Err()
	}},

	{"DDL of more than 16 MiB", "limit of 16 MiB", func() error { return failure(ddl.Parse(strings.Repeat(";", ddl.MaxBytes+1))) }},
	{"DDL with 10,001 tables", "limit of 10000 tables", func() error {
		return failure(ddl.Parse(repeated(ddl.MaxTables+1, "\n", func(i int) string { return fmt.Sprintf("CREATE TABLE t%d (a int);", i) })))
	}},
	{"DDL with a million columns", "limit of 10000 entries", func() error {
		return failure(ddl.Parse("CREATE TABLE t (" + strings.Repeat("a int,", 1_000_000) + ")"))
	}},

	{"Iceberg metadata of 4 GiB", "limit of 128 MiB", func() error { return readMetadataOf("large.metadata.json", nil, 4<<30) }},
	{"Iceberg metadata that unpacks to 4 GiB", "limit of 128 MiB", func() error { return readMetadataOf("packed.gz.metadata.json", gzippedZeros(4<<10), 0) }},

	{"A site file of 4 GiB", "limit of 8 MiB", func() error {
		return errors.Join(os.WriteFile("large.xml", nil, 0o600), os.Truncate("large.xml", 4<<30), failure(sitefile.Load("large.xml")))
	}},
	{"257 site files", "256 files", func() error {
		if err := os.WriteFile("site.xml", []byte("<configuration/>"), 0o600); err != nil {
			return err
		}
		return failure(sitefile.Load(slices.Repeat([]string{"site.xml"}, 257)...))
	}},
	{"XML nested 100,000 deep", "100 deep", func() error { return failure(sitefile.ParseXML(strings.Repeat("<configuration>", 100_000))) }},
	{"XML with 100,000 entities", "100 entities", func() error {
		entities := repeated(100_000, "", func(i int) string { return fmt.Sprintf(`<!ENTITY e%d "x">`, i) })
		return failure(sitefile.ParseXML("<!DOCTYPE configuration [" + entities + "]><configuration/>"))
	}},
	{"Variables that refer to each other", "20 substitutions", func() error { return resolve("a=${b}x\nb=${a}y") }},
	{"Variables that expand past 8 MiB", "limit of 8 MiB", func() error {
		return resolve("a=" + strings.Repeat("x", 1<<20) + "\nb=" + strings.Repeat("${a}", 15))
	}},

	{"A krb5.conf that never ends", "larger than 1048576", func() error { return logIn("/dev/zero") }},
	{"A krb5.conf that includes itself", "200 files", func() error { return logInWith("include krb5.conf\n") }},
	{"A krb5.conf nested 10,000 deep", "20 deep", func() error { return logInWith("[realms]\n" + strings.Repeat("a = {\n", 10_000)) }},

	{"A pod template of more than 1 MiB", "limit is 1048576", func() error {
		return failure(emr.SidecarPod{Base: strings.Repeat("[", 1<<20+1)}.YAML())
	}},

	{"A reply with a string of 2 GB", "size exceeded", func() error { return readReply([]byte{thrift.STRING, 0, 1}, 1<<31-1) }},
	{"A reply with 90 million values", "3145728 values", func() error { return readReply([]byte{thrift.LIST, 0, 1, thrift.BYTE}, 90_000_000) }},
	{"A reply nested 100,000 deep", "64 levels", func() error { return readReply(bytes.Repeat([]byte{thrift.STRUCT, 0, 1}, 100_000), 0) }},
}

func failure[T any](_ T, err error) error { return err }

func resolve(properties string) error {
	site, err := sitefile.ParseProperties(properties)
	if err != nil {
		return err
	}
	return failure(site.Properties())
}

func logIn(configFile string) error {
	source := kerberos.NewSource(kerberos.Credentials{Principal: "user@EXAMPLE.COM", Password: "unused", ConfigFile: configFile})
	return failure(source.Ticket(context.Background(), kerberos.Principal{}))
}

func logInWith(configuration string) error {
	if err := os.WriteFile("krb5.conf", []byte(configuration), 0o600); err != nil {
		return err
	}
	return logIn("krb5.conf")
}

// readReply reads a message that begins as given, announces a length, and goes on with zeros for ever.
func readReply(beginning []byte, length uint32) error {
	zeros, err := os.Open("/dev/zero")
	if err != nil {
		return err
	}
	defer zeros.Close()
	stream := thrift.NewStreamTransportR(io.MultiReader(bytes.NewReader(binary.BigEndian.AppendUint32(beginning, length)), zeros))
	return failure(wire.ReadStruct(context.Background(), thrift.NewTBinaryProtocolConf(stream, &thrift.TConfiguration{MaxMessageSize: wire.MaxBytes})))
}
