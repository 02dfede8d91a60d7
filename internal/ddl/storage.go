package ddl

import (
	"cmp"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/problem"
)

const (
	serializationFormat        = "serialization.format"
	defaultSerializationFormat = "1"
	// Hive corrected this key's spelling in 3.0, and each version reads only its own.
	collectionDelimiter    = "collection.delim"
	oldCollectionDelimiter = "colelction.delim"
)

// storageClauses is what a statement says about its files, before the clauses are combined.
type storageClauses struct {
	serde    string
	storedAs catalog.Storage
	provider string
	options  []option
	// transforms are the entries of PARTITIONED BY as Iceberg would take them, and firstTransform
	// the place of the first that is no plain column.
	transforms     []string
	firstTransform place
}

// fileFormats gives the catalog's name for each keyword of STORED AS that every Hive knows.
var fileFormats = map[string]string{
	"textfile": "text", "sequencefile": "sequencefile", "rcfile": "rcfile", "orc": "orc", "parquet": "parquet", "avro": "avro",
}

// outputSubstitutes are the output formats that Hive replaces with one of its own.
var outputSubstitutes = map[string]string{
	"org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat": "text",
	"org.apache.hadoop.mapred.SequenceFileOutputFormat":      "sequencefile",
}

func storageOf(format string) catalog.Storage {
	storage, _ := catalog.StorageOf(format)
	return storage
}

func storageOfKeyword(keyword string) (catalog.Storage, bool) {
	if keyword == "jsonfile" {
		storage := storageOf("text")
		storage.Serde = "org.apache.hadoop.hive.serde2.JsonSerDe"
		return storage, true
	}
	// Hive also knows ORCFILE, PARQUETFILE and AVROFILE.
	return catalog.StorageOf(cmp.Or(fileFormats[keyword], fileFormats[strings.TrimSuffix(keyword, "file")]))
}

func (d *definition) storedAs() {
	if d.accept("INPUTFORMAT") {
		d.storage.storedAs.InputFormat = d.className()
		d.mark(d.peek().start, "output_format")
		d.expect("OUTPUTFORMAT")
		output := d.className()
		d.storage.storedAs.OutputFormat = cmp.Or(storageOf(outputSubstitutes[output]).OutputFormat, output)
		return
	}
	if d.accept("ICEBERG") { // Impala's spelling
		d.storage.provider = icebergProvider
		return
	}
	if d.accept("ION") { // Athena's format
		const ion = "com.amazon.ionhiveserde."
		d.storage.storedAs = catalog.Storage{
			Serde: ion + "IonHiveSerDe", InputFormat: ion + "formats.IonInputFormat", OutputFormat: ion + "formats.IonOutputFormat",
		}
		return
	}
	if d.sees("KUDU") {
		d.unsupported(d.here(), handlerAdvice)
	}
	storage, ok := storageOfKeyword(strings.ToLower(d.peek().text))
	if !ok {
		d.expected("TEXTFILE, PARQUET, ORC, AVRO, SEQUENCEFILE, RCFILE, JSONFILE, ION or INPUTFORMAT")
	}
	d.next()
	d.storage.storedAs = storage
}

func (d *definition) className() string {
	start := d.peek().start
	class := d.quoted("a class name")
	if class == "" {
		d.failAt(start, "the class name is empty")
	}
	return class
}

// delimiters are the parts of ROW FORMAT DELIMITED, with the serde parameters that each sets.
var delimiters = []struct {
	phrase string
	keys   []string
}{
	{"FIELDS TERMINATED BY", []string{"field.delim", serializationFormat}},
	{"ESCAPED BY", []string{"escape.delim"}},
	{"COLLECTION ITEMS TERMINATED BY", []string{oldCollectionDelimiter, collectionDelimiter}},
	{"MAP KEYS TERMINATED BY", []string{"mapkey.delim"}},
	{"LINES TERMINATED BY", []string{"line.delim"}},
	{"NULL DEFINED AS", []string{"serialization.null.format"}},
}

func (d *definition) rowFormat() {
	switch {
	case d.accept("SERDE"):
		d.storage.serde = d.className()
	case d.accept("DELIMITED"):
		seen := map[string]bool{}
		for more := true; more; {
			more = d.delimiter(seen)
		}
	default:
		d.expected("DELIMITED or SERDE")
	}
}

// delimiter reads one part of ROW FORMAT DELIMITED, and reports whether there was one.
func (d *definition) delimiter(seen map[string]bool) bool {
	start := d.peek().start
	for _, part := range delimiters {
		if !d.accept(part.phrase) {
			continue
		}
		if seen[part.phrase] {
			d.failAt(start, "%s is given twice; keep one", part.phrase)
		}
		seen[part.phrase] = true
		value := d.quoted("a character")
		if part.keys[0] == "line.delim" && value != "\n" && value != "10" {
			d.failAt(start, `Hive ends lines only with '\n', which also reads Windows line ends`)
		}
		if part.keys[0] == "serialization.null.format" && d.inSpark() {
			ignored := d.object.ignore(d.place(start), "Spark reads NULL DEFINED AS and stores nothing, and so does the provider. "+
				"To give the table that setting, set 'serialization.null.format' in TBLPROPERTIES.")
			ignored.Warning, ignored.quiet = true, true
			return true
		}
		for _, key := range part.keys {
			d.setSerdeParameter(key, value, start)
		}
		return true
	}
	return false
}

func (d *definition) serdeProperties() {
	d.properties(d.setSerdeParameter)
}

func (d *definition) setSerdeParameter(key, value string, offset int) {
	d.object.mark(d.place(offset), "serde_parameters", problem.MapKey(key))
	d.table.SerdeParameters[key] = value
}

// finishStorage combines the clauses as Hive does: ROW FORMAT SERDE wins over the serde of
// STORED AS, and whatever is left out is that of text.
func (d *definition) finishStorage() {
	if d.like != nil && !d.has("format") && !d.has("serde") && !d.has("input_format") {
		d.storage.provider = dataSourceOf(d.like.Table)
		if d.storage.provider != "" {
			d.object.mark(d.object.at, "format", nil)
		}
	}
	d.chooseDefaultSource()
	d.applyDataSource()
	text, storedAs := storageOf("text"), d.storage.storedAs
	if storedAs == (catalog.Storage{}) {
		storedAs = d.defaultStorage()
	}
	d.table.Storage = catalog.Storage{
		Serde:        cmp.Or(d.storage.serde, storedAs.Serde, text.Serde),
		InputFormat:  cmp.Or(storedAs.InputFormat, text.InputFormat),
		OutputFormat: cmp.Or(storedAs.OutputFormat, text.OutputFormat),
	}
}
