package clientconfig

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// driverTLS is how one maker's JDBC driver is told about TLS. Left untold, each accepts a server without it.
type driverTLS struct {
	// options are those that decide whether TLS is used. The first is the one to advise.
	options []string
	// verifying and off are values of that option.
	verifying, off string
}

var driversTLS = map[string]driverTLS{
	"postgresql": {options: []string{"sslmode", "ssl"}, verifying: "verify-full", off: "disable"},
	"mysql":      {options: []string{"sslMode", "useSSL", "requireSSL"}, verifying: "VERIFY_IDENTITY", off: "DISABLED"},
	"mariadb":    {options: []string{"sslMode", "useSsl", "useSSL"}, verifying: "verify-full", off: "disable"},
}

// databaseURL also matches a wrapper before the scheme and a mode after it, as in jdbc:aws-wrapper:mysql:replication://.
var databaseURL = regexp.MustCompile(`^jdbc:(?:[\w-]+:)??(postgresql|mysql|mariadb):(?:[\w-]+:)?//([^/?]*)[^?]*\??(.*)$`)

// CheckDatabaseTLS refuses the URL of a metastore's database if it leaves TLS to the driver's default.
// The driver's class may be empty.
func CheckDatabaseTLS(p *problem.List, at problem.Path, address, driverClass string) {
	match := databaseURL.FindStringSubmatch(address)
	if match == nil {
		return
	}
	maker, host, query := match[1], (&url.URL{Host: match[2]}).Hostname(), match[3]
	if (JDBC{DriverClass: driverClass}).readsURLAsWritten() {
		maker = "mariadb"
	}
	driver, misspelt := driversTLS[maker], ""
	for pair := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(pair, "=")
		if IsOpaque(name) || slices.Contains(driver.options, name) {
			return
		}
		if slices.ContainsFunc(driver.options, func(option string) bool { return strings.EqualFold(option, name) }) {
			misspelt = " The letter case of " + name + " is not the driver's."
		}
	}
	if !textcheck.IsLoopback(host) {
		jobcheck.DatabaseTLS.Errorf(p, at, "No TLS option for the database",
			"Nothing tells the JDBC driver to use TLS, so it would log in to any server that answers, "+
				"with or without TLS.%s Set the option %s to %s, or to %s if the network is protected in another way.",
			misspelt, driver.options[0], driver.verifying, driver.off)
	}
}

func (r *renderer) checkDatabaseTLS() {
	jdbc := r.Metastore.JDBC
	// A ca_file renders the option.
	if jdbc == nil || r.ServerlessSpark != nil && r.ServerlessSpark.CAFile != "" {
		return
	}
	CheckDatabaseTLS(r.problems, problem.Path{"metastore", "jdbc", "options"}, jdbc.URL(), jdbc.Driver())
}
