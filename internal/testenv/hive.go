package testenv

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

// HiveOptions describes a metastore. The zero value is Hive 2.3 on an in-memory database.
type HiveOptions struct {
	Version HiveVersion
	// Port is chosen freely if zero.
	Port int
	// Properties go into hive-site.xml, over the defaults. Every version reads the hive.* spellings.
	Properties map[string]string
	// CoreSite goes into core-site.xml.
	CoreSite map[string]string
	JVMFlags []string
	// Jars are added to the class path, which always has the drivers for PostgreSQL and MySQL.
	Jars []string
	// Database replaces the in-memory Derby, whose content lasts only as long as the process.
	Database *JDBCDatabase
}

// A JDBCDatabase is the SQL database behind a metastore.
type JDBCDatabase struct {
	URL, Driver, User, Password string
	// CreateSchema has the metastore make its tables as it goes. Otherwise they must exist, and
	// the metastore verifies their version.
	CreateSchema bool
}

// Hive is a real Hive metastore.
type Hive struct {
	version HiveVersion
	port    int
	dir     string
	args    []string
	process *Process
}

// StartHive starts a metastore and waits until it listens.
func StartHive(ctx context.Context, options HiveOptions) (*Hive, error) {
	h, err := InstallHive(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := h.launch(ctx); err != nil {
		h.Stop()
		return nil, fmt.Errorf("starting Hive %s: %w", h.version, err)
	}
	return h, nil
}

// InstallHive writes a metastore's files and starts nothing, for a test that runs [Hive.Command] itself.
func InstallHive(ctx context.Context, options HiveOptions) (_ *Hive, err error) {
	h := &Hive{version: cmp.Or(options.Version, Hive23), port: options.Port}
	if h.port == 0 {
		if h.port, err = FreePort(); err != nil {
			return nil, err
		}
	}
	if h.dir, err = os.MkdirTemp("", "hive-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			h.Stop()
			err = fmt.Errorf("installing Hive %s: %w", h.version, err)
		}
	}()

	if err := h.writeConfiguration(options); err != nil {
		return nil, err
	}
	if h.args, err = h.javaArguments(ctx, options); err != nil {
		return nil, err
	}
	return h, nil
}

// NewHive starts a metastore for one test.
func NewHive(t testing.TB, options HiveOptions) *Hive {
	t.Helper()
	return ForTest(t, func() (*Hive, error) { return StartHive(t.Context(), options) })
}

// SharedHive returns the test binary's metastore of that version. Tests must use names of their own in it.
func SharedHive(t testing.TB, version HiveVersion) *Hive {
	t.Helper()
	return Shared(t, "Hive "+string(version), func() (*Hive, error) {
		return StartHive(t.Context(), HiveOptions{Version: version})
	})
}

// Version returns the metastore's release.
func (h *Hive) Version() HiveVersion { return h.version }

// Port returns the port that the metastore listens on.
func (h *Hive) Port() int { return h.port }

// Address returns host:port.
func (h *Hive) Address() string { return LoopbackAddress(h.port) }

// URI returns thrift://host:port.
func (h *Hive) URI() string { return "thrift://" + h.Address() }

// NamedURI returns thrift://localhost:port, for clients that derive a principal from the host.
func (h *Hive) NamedURI() string { return "thrift://localhost:" + strconv.Itoa(h.port) }

// Warehouse returns the local directory under which the metastore puts databases by default.
func (h *Hive) Warehouse() string { return filepath.Join(h.dir, "warehouse") }

// Log returns the warnings and errors that the metastore has written.
func (h *Hive) Log() string { return h.process.Log() }

// Kill ends the metastore as a crash would, and keeps its files.
func (h *Hive) Kill() {
	if h.process != nil {
		h.process.Kill()
	}
}

// Restart kills the metastore if it runs, and starts it again on the same port.
func (h *Hive) Restart(ctx context.Context) error {
	h.Kill()
	return h.launch(ctx)
}

// Stop ends the metastore and removes its files, the warehouse included.
func (h *Hive) Stop() {
	h.Kill()
	_ = os.RemoveAll(h.dir)
}

// Command returns the command that runs the metastore in the foreground.
func (h *Hive) Command(ctx context.Context) *exec.Cmd {
	cmd := exec.CommandContext(context.WithoutCancel(ctx), h.version.java(), h.args...)
	cmd.Dir = h.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8", "HADOOP_HOME=" + h.dir}
	return cmd
}

func (h *Hive) launch(ctx context.Context) (err error) {
	if h.process, err = StartProcess(h.Command(ctx), filepath.Join(h.dir, "metastore.log")); err != nil {
		return err
	}
	return h.process.WaitForPort(ctx, h.port)
}

func (h *Hive) confDir() string { return filepath.Join(h.dir, "conf") }

func (h *Hive) writeConfiguration(options HiveOptions) error {
	for _, dir := range []string{h.confDir(), h.Warehouse()} {
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
	}
	for name, content := range map[string]string{"log4j2.properties": log4j2Properties, "log4j.properties": log4j1Properties} {
		if err := os.WriteFile(filepath.Join(h.confDir(), name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	if err := WriteSiteFile(filepath.Join(h.confDir(), "core-site.xml"), options.CoreSite); err != nil {
		return err
	}
	return WriteSiteFile(filepath.Join(h.confDir(), "hive-site.xml"), h.properties(options))
}

func (h *Hive) properties(options HiveOptions) map[string]string {
	database := cmp.Or(options.Database, &JDBCDatabase{
		URL:          "jdbc:derby:memory:metastore;create=true",
		Driver:       "org.apache.derby.jdbc.EmbeddedDriver",
		User:         "APP",
		Password:     "unused",
		CreateSchema: true,
	})
	properties := map[string]string{
		"javax.jdo.option.ConnectionURL":        database.URL,
		"javax.jdo.option.ConnectionDriverName": database.Driver,
		"javax.jdo.option.ConnectionUserName":   database.User,
		"javax.jdo.option.ConnectionPassword":   database.Password,
		"datanucleus.schema.autoCreateAll":      strconv.FormatBool(database.CreateSchema),
		"datanucleus.autoCreateSchema":          strconv.FormatBool(database.CreateSchema), // its name in Hive 1
		"hive.metastore.schema.verification":    strconv.FormatBool(!database.CreateSchema),
		"hive.metastore.warehouse.dir":          "file:" + h.Warehouse(),
		"hive.metastore.server.min.threads":     "4",
		// By default an SQL error is reported only after ten tries, two seconds apart.
		"hive.hmshandler.retry.attempts": "1",
		"hive.hmshandler.retry.interval": "100ms",
	}
	if database.CreateSchema {
		// All tables at once: one made on first use, inside a call's transaction, can deadlock with that call.
		properties["datanucleus.autoStartMechanism"] = "MetaData"
		properties["datanucleus.autoStartMetaDataFiles"] = "package.jdo"
	}
	maps.Copy(properties, hiveReleases[h.version].properties)
	maps.Copy(properties, options.Properties)
	return properties
}

func (h *Hive) javaArguments(ctx context.Context, options HiveOptions) ([]string, error) {
	launcher, err := CompileJava(ctx, "Loopback", loopbackSource)
	if err != nil {
		return nil, err
	}
	server, err := h.version.Jars(ctx)
	if err != nil {
		return nil, err
	}
	drivers, err := ResolveJars(ctx, "jdbc")
	if err != nil {
		return nil, err
	}
	classPath := slices.Concat([]string{h.confDir(), launcher}, server, drivers, options.Jars)
	flags := []string{
		"-Xmx1g",
		"-Djava.io.tmpdir=" + h.dir,
		"-Dlog4j.configurationFile=" + filepath.Join(h.confDir(), "log4j2.properties"),
		"--add-opens=java.base/java.lang=ALL-UNNAMED",
		"--add-opens=java.base/java.net=ALL-UNNAMED",
		"--add-opens=java.security.jgss/sun.security.krb5=ALL-UNNAMED",
	}
	return slices.Concat(quickJVMFlags, flags, hiveReleases[h.version].jvmFlags, options.JVMFlags, []string{
		"-classpath", joinClassPath(classPath),
		"Loopback", "org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", strconv.Itoa(h.port),
	}), nil
}
