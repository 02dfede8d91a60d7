package ontrino_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// followGuide rebuilds the lake by the guide's code blocks, in their order. It exports the named databases, or all, and then calls afterExport.
func (m *move) followGuide(target *testenv.Hive, databases []string, afterExport func()) {
	files, lastFiles := m.lake.Files(m.T, m.s3), map[string]string{}
	for _, table := range []string{"events", "renamed", "clicks"} {
		stored := providertest.Must(m.Client().Table(m.T.Context(), m.lake.Name, table))
		lastFiles[stored.ID()] = stored.IcebergMetadataFile()
	}
	named := strings.Join(databases, " ")
	filling := strings.NewReplacer("thrift://old-metastore:9083", m.Hive.URI(), "thrift://new-metastore:9083", target.URI(), " sql > ", " sql "+named+" > ")
	m.terminal = providertest.NewTerminal(m.T, providertest.Install(m.T))
	// What a user's environment would say about S3 joins the guide's settings.
	m.terminal.Write("s3_override.tf.json", m.withS3(`{}`, `{"provider": {"metastore": %s}}`))
	var printed string
	for _, block := range providertest.CodeBlocks("templates/guides/rebuilding.md.tmpl") {
		switch content := filling.Replace(block.Text); block.Language {
		case "json":
			m.terminal.Write("old.json", m.withS3(content, "%s"))
		case "terraform":
			afterExport()
			m.terminal.Write("provider.tf", content)
		default:
			printed += m.terminal.Run(content)
		}
	}
	printed = strings.Join(strings.Fields(printed), " ")
	m.Want("the applies", strings.Count(printed, "Apply complete! Resources: 1 added"), 1)
	for id, file := range lastFiles {
		m.Want("whether the plan shows "+file, strings.Contains(printed, fmt.Sprintf("%q = %q", id, file)), true)
	}
	m.Want("the lake's files", m.lake.Files(m.T, m.s3), files)

	// No query shows a key, an owner or a comment, but an export of the new metastore does.
	m.terminal.Write("new.json", m.withS3(fmt.Sprintf(`{"uris": [%q]}`, target.URI()), "%s"))
	m.terminal.Run("metastore export -partitions -settings new.json again " + named)
	m.Want("the export of the new metastore", m.folder("again"), m.folder("sql"))
}

// withS3 adds to the provider's arguments a key that cannot write, and puts them into a format.
func (m *move) withS3(arguments, format string) string {
	var settings map[string]any
	m.Must(json.Unmarshal([]byte(arguments), &settings))
	if m.s3 != nil {
		settings["aws"] = map[string]any{
			"region": testenv.S3Region, "access_key": testenv.S3Reader.ID, "secret_key": testenv.S3Reader.Secret, "skip_metadata_api_check": true,
		}
		settings["storage"] = map[string]any{"s3": map[string]any{"endpoint": m.s3.URL(), "use_path_style": true}}
	}
	return fmt.Sprintf(format, providertest.Must(json.Marshal(settings)))
}

// folder leaves out Spark's CSV table, which gains the settings by which other engines read it.
func (m *move) folder(name string) map[string]string {
	files, dir := map[string]string{}, filepath.Join(m.terminal.Dir, name)
	m.Must(fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "source_csv.sql" {
			files[path] = string(providertest.Must(os.ReadFile(filepath.Join(dir, path))))
		}
		return err
	}))
	return files
}
