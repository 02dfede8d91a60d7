package ontrino_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

var codeBlockPattern = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")

// followGuide rebuilds the lake by the guide's code blocks, in their order. It exports the named databases, or all, and then calls afterExport.
func (m *move) followGuide(target *testenv.Hive, databases []string, afterExport func()) {
	files, lastFiles := m.lake.Files(m.T, m.s3), map[string]string{}
	for _, table := range []string{"events", "renamed", "clicks"} {
		stored := providertest.Must(m.Client().Table(m.T.Context(), m.lake.Name, table))
		lastFiles[stored.ID()] = stored.IcebergMetadataFile()
	}
	guide := providertest.Must(os.ReadFile(filepath.Join(testenv.Root(), "templates", "guides", "rebuilding.md.tmpl")))
	named := strings.Join(databases, " ")
	filling := strings.NewReplacer("thrift://old-metastore:9083", m.Hive.URI(), "thrift://new-metastore:9083", target.URI(), " sql > ", " sql "+named+" > ")
	m.install()
	// What a user's environment would say about S3 joins the guide's settings.
	m.write("s3_override.tf.json", m.withS3(`{}`, `{"provider": {"metastore": %s}}`))
	var printed string
	for _, block := range codeBlockPattern.FindAllStringSubmatch(filling.Replace(string(guide)), -1) {
		switch language, content := block[1], block[2]; language {
		case "json":
			m.write("old.json", m.withS3(content, "%s"))
		case "terraform":
			afterExport()
			m.write("provider.tf", content)
		default:
			printed += m.shell(content)
		}
	}
	printed = strings.Join(strings.Fields(printed), " ")
	m.Want("the applies", strings.Count(printed, "Apply complete! Resources: 1 added"), 1)
	for id, file := range lastFiles {
		m.Want("whether the plan shows "+file, strings.Contains(printed, fmt.Sprintf("%q = %q", id, file)), true)
	}
	m.Want("the lake's files", m.lake.Files(m.T, m.s3), files)

	// No query shows a key, an owner or a comment, but an export of the new metastore does.
	m.write("new.json", m.withS3(fmt.Sprintf(`{"uris": [%q]}`, target.URI()), "%s"))
	m.shell("metastore export -partitions -settings new.json again " + named)
	m.Want("the export of the new metastore", m.folder("again"), m.folder("sql"))
}

// install builds the program, and makes it both the command and the provider that terraform init finds.
func (m *move) install() {
	m.dir, m.programs = m.T.TempDir(), m.T.TempDir()
	version := testenv.BuildSetting(m.T, "VERSION")
	program := filepath.Join(m.programs, testenv.BuildSetting(m.T, "ADDRESS"), version, runtime.GOOS+"_"+runtime.GOARCH, "terraform-provider-metastore_v"+version)
	m.Must(testenv.Run(exec.CommandContext(m.T.Context(), "go", "build", "-o", program, testenv.Root())))
	m.Must(os.Symlink(program, filepath.Join(m.programs, "metastore")))
	m.Must(os.Symlink(testenv.Terraform(), filepath.Join(m.programs, "terraform")))
	m.write("cli.tfrc", fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", m.programs))
}

func (m *move) write(name, content string) {
	m.Must(os.WriteFile(filepath.Join(m.dir, name), []byte(content), 0o600))
}

// shell returns what some commands print, all of which must succeed.
func (m *move) shell(script string) string {
	m.T.Helper()
	cmd := exec.CommandContext(m.T.Context(), "sh", "-e", "-c", script)
	cmd.Dir = m.dir
	cmd.Env = append(os.Environ(), "PATH="+m.programs+":"+os.Getenv("PATH"), "TF_CLI_CONFIG_FILE=cli.tfrc", "TF_CLI_ARGS=-no-color", "TF_INPUT=0")
	output, err := cmd.CombinedOutput()
	m.T.Logf("%s\n%s", script, output)
	if err != nil {
		m.T.Fatal(err)
	}
	return string(output)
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
	files, dir := map[string]string{}, filepath.Join(m.dir, name)
	m.Must(fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "source_csv.sql" {
			files[path] = string(providertest.Must(os.ReadFile(filepath.Join(dir, path))))
		}
		return err
	}))
	return files
}
