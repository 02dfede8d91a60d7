package sqlschema

import (
	"strings"
	"testing"
)

// The tests start no MariaDB, so these hold what one of this version printed.
const mariaDBVersion = "10.11.19-MariaDB-0+deb12u1"

func inspectionOf(version string) mysqlInspection {
	return mysqlInspection{variables: map[string]string{"version": version}}
}

func TestChecksAreReadWhereAReaderSeesThem(t *testing.T) {
	for version, view := range map[string]string{mariaDBVersion: "CHECK_CONSTRAINTS", "8.4.2": "TABLE_CONSTRAINTS"} {
		if query := inspectionOf(version).checksQuery(); !strings.Contains(query, view) {
			t.Errorf("%s is not asked for its %s: %s", version, view, query)
		}
	}
}

func TestServersThatIgnoreChecks(t *testing.T) {
	for version, want := range map[string]bool{mariaDBVersion: false, "8.4.2": false, "8.0.16": false, "8.0.15": true, "5.7.44-log": true} {
		wantEqual(t, version, ignoresChecks(version), want)
	}
}

func TestMariaDBDefaultsReadAsTheModelSpellsThem(t *testing.T) {
	text := column{Collation: "latin1_bin"}
	for _, c := range []struct {
		column        column
		printed, want string
	}{
		{text, "NULL", ""},
		{text, "'hive'", "'hive'"},
		{column{}, "NULL", ""},
		{column{}, "0", "0"},
		{column{}, "b'0'", "b'0'"},
		{column{}, "current_timestamp()", "CURRENT_TIMESTAMP"},
	} {
		wantEqual(t, c.printed, inspectionOf(mariaDBVersion).defaultExpression(c.column, c.printed, ""), c.want)
	}
}
