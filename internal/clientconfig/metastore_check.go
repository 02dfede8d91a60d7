package clientconfig

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// Forms of Kubernetes names.
var (
	DNSLabelForm   = NewForm(`[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?`, "a Kubernetes name: up to 63 lower-case letters, digits and inner hyphens")
	SecretNameForm = NewForm(`[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?`, "the name of a Kubernetes secret: lower-case letters, digits, inner hyphens and dots")
	SecretKeyForm  = NewForm(`[\w.-]{1,253}`, "a key of a Kubernetes secret: letters, digits, hyphens, underscores and dots")
)

var (
	hostForm      = NewForm(`[\w.-]+`, "a host name or an IP address alone, without scheme, port or spaces")
	secretForm    = NewForm(FormCredentialStore+"|"+FormEnvironment, FormCredentialStore+" or "+FormEnvironment)
	classForm     = NewForm(`\w+(\.\w+)+`, "the full name of a Java class")
	mountForm     = NewForm(`(/[\w.-]+)+/?`, "an absolute path of letters, digits, hyphens, underscores and dots")
	accountForm   = NewForm(`\d{12}(:\S+)?`, "an AWS account id of 12 digits")
	locationForm  = NewForm(`([a-zA-Z][a-zA-Z0-9+.-]*:)?/(.*\S)?`, "a URI such as s3://bucket/folder, or an absolute path")
	jarForm       = NewForm(`[^,\s]+`, "the location of one jar, without commas or spaces")
	printableForm = NewForm(`\S(.*\S)?`, "one line of text with no space at either end")
)

// CheckJar refuses what cannot be one entry of spark.jars.
func CheckJar(p *problem.List, at problem.Path, jar string) {
	CheckForm(p, at, jar, jarForm)
}

// CheckPort refuses a number that is no port. Zero stands for the default.
func CheckPort(p *problem.List, at problem.Path, port int) {
	if port != UnknownNumber && (port < 0 || port > 65535) {
		jobcheck.ValueForm.Errorf(p, at, "Invalid port", "%s must be between 1 and 65535, but is %d.", at, port)
	}
}

// CheckEngine refuses a database that has no JDBC form here.
func CheckEngine(p *problem.List, at problem.Path, engine string) {
	if _, known := jdbcEngines[engine]; !known {
		jobcheck.ValueForm.Errorf(p, at, "Invalid value", "%s must be mysql, mariadb or postgres, but is %.100q.", at, engine)
	}
}

// CheckHost refuses what is neither a host name nor an IP address.
func CheckHost(p *problem.List, at problem.Path, host string) {
	if _, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return
	}
	if strings.Contains(host, "@") {
		// Not quoted, since what stands before the @ may be a password.
		jobcheck.ValueForm.Errorf(p, at, "Invalid value", "%s must be %s, but holds an @.", at, hostForm.Wanted)
		return
	}
	CheckForm(p, at, host, hostForm)
}

// Check finds the mistakes that the description shows by itself, whichever engine reads it.
func (m Metastore) Check() problem.List {
	var p problem.List
	CheckOptionalForm(&p, problem.Path{"warehouse_dir"}, m.WarehouseDir, locationForm)

	var modes []string
	if m.Thrift != nil {
		modes = append(modes, "thrift")
		m.Thrift.check(&p, problem.Path{"thrift"})
	}
	if m.JDBC != nil {
		modes = append(modes, "jdbc")
		m.JDBC.check(&p, problem.Path{"jdbc"})
	}
	if m.EKSService != nil {
		modes = append(modes, "eks_service")
		m.EKSService.check(&p, problem.Path{"eks_service"})
	}
	if m.Sidecar != nil {
		modes = append(modes, "sidecar")
		m.Sidecar.check(&p, problem.Path{"sidecar"})
	}
	if m.Glue != nil {
		modes = append(modes, "glue")
		CheckOptionalForm(&p, problem.Path{"glue", "catalog_id"}, m.Glue.CatalogID, accountForm)
	}

	switch {
	case len(modes) == 0:
		jobcheck.Structure.Errorf(&p, nil, "No metastore mode", "Set exactly one of thrift, jdbc, eks_service, sidecar and glue.")
	case len(modes) > 1:
		jobcheck.Structure.Errorf(&p, nil, "Several metastore modes", "A job has one metastore, but %s are set. Keep one.", strings.Join(modes, " and "))
	}
	return p
}

func (t Thrift) check(p *problem.List, at problem.Path) {
	if len(t.URIs) == 0 {
		jobcheck.MetastoreURI.Errorf(p, at.To("uris"), "No metastore URI", "Give at least one URI, such as thrift://hms.internal:9083.")
	}
	for i, uri := range t.URIs {
		CheckThriftURI(p, at.To("uris", i), uri)
	}
}

// CheckThriftURI refuses an address with which Hive's client would not start.
func CheckThriftURI(p *problem.List, at problem.Path, uri string) {
	if IsOpaque(uri) {
		return
	}
	if cause := thriftURIFault(uri); cause != "" {
		jobcheck.MetastoreURI.Errorf(p, at, "Invalid metastore URI", "The URI in %s %s. Write it as thrift://host:9083.", at, cause)
	}
}

func thriftURIFault(uri string) string {
	parsed, err := url.Parse(uri)
	switch {
	case strings.ContainsAny(uri, " \t\r\n"):
		return "holds a space or a line break"
	case strings.Contains(uri, ","):
		return "holds a comma, but each URI is an element of its own"
	case !strings.HasPrefix(uri, "thrift://"):
		return "does not start with thrift://"
	case err != nil || parsed.Hostname() == "":
		return "has no valid host and port"
	case parsed.User != nil || strings.Trim(parsed.Path, "/") != "" || parsed.RawQuery != "":
		return "has more than a host and a port"
	}
	if port, err := strconv.ParseUint(parsed.Port(), 10, 16); err != nil || port == 0 {
		return "has no valid port, and Hive's client assumes none"
	}
	return ""
}

func (s EKSService) check(p *problem.List, at problem.Path) {
	CheckOptionalForm(p, at.To("service"), s.Service, DNSLabelForm)
	CheckForm(p, at.To("namespace"), s.Namespace, DNSLabelForm)
	CheckOptionalForm(p, at.To("cluster_domain"), s.ClusterDomain, hostForm)
	CheckPort(p, at.To("port"), s.Port)
}

func (s Sidecar) check(p *problem.List, at problem.Path) {
	CheckForm(p, at.To("pod_template_file"), s.PodTemplateFile, locationForm)
	CheckPort(p, at.To("port"), s.Port)
}

func (j JDBC) check(p *problem.List, at problem.Path) {
	CheckEngine(p, at.To("engine"), j.Engine)
	CheckHost(p, at.To("host"), j.Host)
	CheckPort(p, at.To("port"), j.Port)
	CheckForm(p, at.To("database"), j.Database, printableForm)
	CheckForm(p, at.To("username"), j.Username, printableForm)
	CheckOptionalForm(p, at.To("driver_class"), j.DriverClass, classForm)
	CheckOptionalForm(p, at.To("driver_jar"), j.DriverJar, jarForm)
	if j.readsURLAsWritten() && strings.Contains(j.Database, "?") {
		jobcheck.ValueForm.Errorf(p, at.To("database"), "Invalid value", "MariaDB's driver has no way to escape the ? in a database's name. Options go in options.")
	}
	for _, name := range keysInOrder(j.Options) {
		if j.readsURLAsWritten() && (strings.ContainsAny(name, "&=") || strings.Contains(j.Options[name], "&")) {
			jobcheck.ValueForm.Errorf(p, at.To("options", problem.MapKey(name)), "Invalid value",
				"MariaDB's driver has no way to escape an & in an option, or an = in its name. Give each option an entry of its own.")
		}
		if textcheck.HoldsSecret(name, j.Options[name]) {
			jobcheck.LiteralSecret.Errorf(p, at.To("options", problem.MapKey(name)), "Literal secret",
				"The option %s would put a secret into the JDBC URL, which is stored and logged in clear text. "+
					"Use password_secret, or refer to the secret as ${env.NAME}.", name)
		}
	}
	if j.Password != nil {
		j.Password.check(p, at.To("password_secret"))
	}
}

func (s PasswordSecret) check(p *problem.List, at problem.Path) {
	CheckForm(p, at.To("name"), s.Name, SecretNameForm)
	CheckOptionalForm(p, at.To("key"), s.Key, SecretKeyForm)
	CheckOptionalForm(p, at.To("form"), s.Form, secretForm)
	CheckOptionalForm(p, at.To("mount_path"), s.MountPath, mountForm)
	if s.Form == FormEnvironment && s.MountPath != "" {
		jobcheck.ValueForm.Errorf(p, at.To("mount_path"), "Nothing to mount", "A password in an environment variable is not mounted. Remove mount_path.")
	}
}
