package testenv

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// TrinoVersion is the release that tools/jars/trino-* pin.
const TrinoVersion = "483"

// TrinoOptions describes a Trino server, which has the Hive and Iceberg connectors.
type TrinoOptions struct {
	// Catalogs holds the content of each catalog's properties file, by the catalog's name.
	Catalogs map[string]string
	// Env holds further variables, as NAME=value.
	Env      []string
	JVMFlags []string
	// DynamicCatalogs allows CREATE CATALOG.
	DynamicCatalogs bool
}

// TrinoCatalogs returns the catalogs "hive" and "iceberg" over a metastore, with Hadoop's file
// systems: Trino's own local one makes a Hive table at a file: location look empty.
func TrinoCatalogs(hive *Hive) map[string]string {
	common := "hive.metastore.uri=" + hive.URI() + "\nfs.hadoop.enabled=true\n"
	return map[string]string{
		"hive": common + "connector.name=hive\nhive.hive-views.enabled=true\nhive.non-managed-table-writes-enabled=true\nhive.iceberg-catalog-name=iceberg\n",
		// Iceberg 1.11's reader in Spark throws on some pages in that encoding, whatever the table's definition.
		"iceberg": common + "connector.name=iceberg\nparquet.writer.delta-length-byte-array-encoding-enabled=false\n",
	}
}

// Trino is a real Trino server of one node.
type Trino struct {
	dir, url string
	port     int
	process  *Process
	started  atomic.Bool
}

// StartTrino starts Trino. The first statement waits until it is ready, and reports a failed start.
func StartTrino(ctx context.Context, options TrinoOptions) (_ *Trino, err error) {
	tr := &Trino{}
	defer func() {
		if err != nil {
			tr.Stop()
			err = fmt.Errorf("starting Trino: %w", err)
		}
	}()
	home, err := installTrino(ctx)
	if err != nil {
		return nil, err
	}
	if err := tr.writeConfiguration(home, options); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(context.WithoutCancel(ctx), trinoTool("java"), slices.Concat(quickJVMFlags, options.JVMFlags, []string{
		"-Xmx2g", "--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED", "-Djdk.attach.allowAttachSelf=true",
		"-Djava.io.tmpdir=" + tr.dir, "-Dconfig=etc/config.properties",
		"-classpath", joinClassPath([]string{home, filepath.Join(home, "lib", "*")}), "StartTrino", TrinoVersion,
	})...)
	cmd.Dir = tr.dir
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8", "AWS_EC2_METADATA_DISABLED=true"}, options.Env...)
	tr.process, err = StartProcess(cmd, filepath.Join(tr.dir, "trino.log"))
	return tr, err
}

// NewTrino starts Trino for one test. A start is costly: give one server all the catalogs that a package needs.
func NewTrino(t testing.TB, options TrinoOptions) *Trino {
	t.Helper()
	return ForTest(t, func() (*Trino, error) { return StartTrino(t.Context(), options) })
}

func (tr *Trino) writeConfiguration(home string, options TrinoOptions) error {
	port, err := FreePort()
	if err != nil {
		return err
	}
	if tr.dir, err = os.MkdirTemp("", "trino-"); err != nil {
		return err
	}
	tr.port, tr.url = port, "http://"+LoopbackAddress(port)
	files := map[string]string{"config.properties": fmt.Sprintf(`node.environment=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.http.port=%d
http-server.log.enabled=false
task.concurrency=1
query.max-history=10
query.min-expire-age=1m
discovery.uri=%s
plugin.dir=%s
`, port, tr.url, filepath.Join(home, "plugin"))}
	if options.DynamicCatalogs {
		files["config.properties"] += "catalog.management=dynamic\n"
	}
	for name, content := range options.Catalogs {
		files[filepath.Join("catalog", name+".properties")] = content
	}
	return writeTree(filepath.Join(tr.dir, "etc"), files)
}

// Query runs one statement as the user "tester" and returns its rows. A text is returned as it is,
// a null as NULL, and any other value as Trino's JSON for it.
func (tr *Trino) Query(ctx context.Context, statement string) ([][]string, error) {
	result, err := tr.run(ctx, statement, nil)
	var rows [][]string
	for _, values := range result.Data {
		rows = append(rows, trinoRow(values))
	}
	return rows, err
}

// A trinoResult is a statement's answer, or one page of it.
type trinoResult struct {
	Columns []struct{ TypeSignature trinoType }
	Data    [][]json.RawMessage
}

// run sends the session's headers with each request.
func (tr *Trino) run(ctx context.Context, statement string, session map[string]string) (trinoResult, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if !tr.started.Load() {
		if err := tr.process.WaitUntil(ctx, tr.port, tr.ready); err != nil {
			return trinoResult{}, err
		}
		tr.started.Store(true)
	}
	var result trinoResult
	for method, url := http.MethodPost, tr.url+"/v1/statement"; url != ""; method, statement = http.MethodGet, "" {
		var page struct {
			trinoResult
			NextURI string
			Error   *struct{ Message string }
		}
		if err := tr.request(ctx, method, url, statement, session, &page); err != nil {
			return trinoResult{}, tr.process.failure(fmt.Errorf("did not answer: %w", err))
		}
		if page.Error != nil {
			return trinoResult{}, StatementError(page.Error.Message)
		}
		if page.Columns != nil {
			result.Columns = page.Columns
		}
		result.Data = append(result.Data, page.Data...)
		url = page.NextURI
	}
	return result, nil
}

func trinoRow(values []json.RawMessage) []string {
	row := make([]string, len(values))
	for i, value := range values {
		row[i] = "NULL" // Decoding a null leaves it.
		if json.Unmarshal(value, &row[i]) != nil {
			row[i] = string(value)
		}
	}
	return row
}

// SQL is [Trino.Query] for a statement that must succeed.
func (tr *Trino) SQL(t testing.TB, statement string) [][]string {
	t.Helper()
	rows, err := tr.Query(t.Context(), statement)
	if err != nil {
		t.Fatalf("Trino: %s: %v", statement, err)
	}
	return rows
}

func (tr *Trino) ready(ctx context.Context) error {
	var info struct{ Starting bool }
	err := tr.request(ctx, http.MethodGet, tr.url+"/v1/info", "", nil, &info)
	if err == nil && info.Starting {
		return errors.New("it is still starting")
	}
	return err
}

func (tr *Trino) request(ctx context.Context, method, url, body string, session map[string]string, answer any) error {
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("X-Trino-User", "tester")
	request.Header.Set("X-Trino-Time-Zone", "UTC")
	for name, value := range session {
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		text, _ := io.ReadAll(response.Body)
		return fmt.Errorf("%s: %s", response.Status, text)
	}
	return json.NewDecoder(response.Body).Decode(answer)
}

// Stop ends Trino and removes its files.
func (tr *Trino) Stop() {
	if tr.process != nil {
		tr.process.Kill()
	}
	_ = os.RemoveAll(tr.dir)
}
