package testenv

import (
	"context"
	_ "embed"
	"encoding/xml"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed java/Loopback.java
var loopbackSource []byte

//go:embed java/Statements.java
var statementsSource []byte

// quickJVMFlags trade peak speed for a cheap start. With less room at first, each growth would cost a full collection.
var quickJVMFlags = []string{
	"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms384m", "-XX:MetaspaceSize=256m",
	"-XX:-PrintWarnings", "-Xverify:none", "-Duser.timezone=UTC", "-Dfile.encoding=UTF-8", "-Djava.net.preferIPv4Stack=true",
}

const log4j2Properties = `rootLogger.level = warn
rootLogger.appenderRef.console.ref = console
appender.console.type = Console
appender.console.name = console
appender.console.target = SYSTEM_ERR
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = %d{HH:mm:ss} %p %c{1}: %m%n
`

const log4j1Properties = `log4j.rootLogger = WARN, console
log4j.appender.console = org.apache.log4j.ConsoleAppender
log4j.appender.console.layout = org.apache.log4j.SimpleLayout
`

func javaHome() string {
	return cachePath("env", "lib", "jvm")
}

// SparkHome returns the directory of the pinned Spark. Its jars/ also holds Hive 2.3 and Hadoop's client.
func SparkHome() string {
	return cachePath("env", "lib", "python3.12", "site-packages", "pyspark")
}

// CompileJava compiles the source of one class, once, and returns the directory to put on a class path.
func CompileJava(ctx context.Context, class string, source []byte, classPath ...string) (string, error) {
	return cached("classes", class, source, func(dir string) error {
		file := filepath.Join(dir, class+".java")
		if err := os.WriteFile(file, source, 0o644); err != nil {
			return err
		}
		// The path lint is about the manifests of other projects' jars.
		return Run(exec.CommandContext(ctx, Tool("javac"), "-J-XX:TieredStopAtLevel=1", "-Xlint:all,-path", "-Werror",
			"-proc:none", "-d", dir, "-classpath", joinClassPath(append(classPath, dir)), file))
	})
}

func joinClassPath(entries []string) string {
	return strings.Join(entries, string(os.PathListSeparator))
}

// WriteSiteFile writes properties in the format of Hadoop's *-site.xml files.
func WriteSiteFile(path string, properties map[string]string) error {
	type property struct {
		Name  string `xml:"name"`
		Value string `xml:"value"`
	}
	var site struct {
		XMLName    xml.Name   `xml:"configuration"`
		Properties []property `xml:"property"`
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		site.Properties = append(site.Properties, property{name, properties[name]})
	}
	content, err := xml.MarshalIndent(site, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}
