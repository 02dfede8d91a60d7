package textcheck_test

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
	"terraform-provider-metastore/internal/textcheck/secrettest"
)

func TestSecretsAreFoundAndTheRestIsKept(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"DB_PASS", "two words", "<redacted>"},
		{"--api-key", "hunter2", "<redacted>"},
		{"", "--token hunter2 --verbose", "--token <redacted> --verbose"},
		{"", `--conf "a.token=two words" --verbose`, `--conf "a.token=<redacted>" --verbose`},
		{"", `{"password": "hunter2", "user": "a"}`, `{"password": "<redacted>", "user": "a"}`},
		{"", "https://a:one@db/?password=two&ssl=true", "https://a:<redacted>@db/?password=<redacted>&ssl=true"},
		{"", "id ASIA" + strings.Repeat("A", 16), "id <redacted>"},
		{"", "-----BEGIN EC PRIVATE KEY-----\nhunter2", "<redacted>"},
	} {
		if got := textcheck.Redact(c.name, c.value); got != c.want || !textcheck.HoldsSecret(c.name, c.value) {
			t.Errorf("%s %q: got %q, want %q", c.name, c.value, got, c.want)
		}
	}
}

func TestReferencesAreNoSecrets(t *testing.T) {
	for name, value := range map[string]string{
		"password":      "${env.PASSWORD}",
		"token":         "a" + textcheck.Unknown,
		"secret":        "arn:aws:secretsmanager:eu-west-1:111122223333:secret:db",
		"credentials":   "/etc/gcp/key.json",
		"password.file": "hunter2",
		"arguments":     "--no-password --verbose",
		"spark.kubernetes.driver.secretKeyRef.TOKEN": "api:token",
	} {
		if textcheck.HoldsSecret(name, value) || textcheck.Redact(name, value) != value {
			t.Errorf("%s = %q was taken for a secret", name, value)
		}
	}
}

func TestEveryKnownFormIsFoundAndRedacted(t *testing.T) {
	for name, value := range secrettest.Settings() {
		if got := textcheck.Redact(name, value); secrettest.Leak(got) != "" || !textcheck.HoldsSecret("spark.hadoop."+name, value) {
			t.Errorf("%s: got %q", name, got)
		}
	}
	for name, value := range secrettest.Texts() {
		redacted := textcheck.RedactText("SELECT '" + value + "' AS a")
		if secrettest.Leak(redacted+textcheck.Redact(name, value)) != "" || !strings.HasSuffix(redacted, "' AS a") || textcheck.NamesSecret(name) {
			t.Errorf("%s: got %q and %q", name, redacted, textcheck.Redact(name, value))
		}
		if again := textcheck.RedactText(redacted); again != redacted {
			t.Errorf("%s: %q became %q", name, redacted, again)
		}
	}
}

func TestSecretsAreFoundToTheirEnd(t *testing.T) {
	for value, want := range map[string]string{
		`jdbc:oracle:thin:scott/"a b"@db`:            `jdbc:oracle:thin:scott/<redacted>@db`,
		"s3a://KEY:se/cr+et@lake/p":                  "s3a://KEY:<redacted>@lake/p",
		`required password = "a \" b";`:              `required password = "<redacted>";`,
		"{'api_key': 'a b', 'user': 'etl'}":          "{'api_key': '<redacted>', 'user': 'etl'}",
		"mysql://root:password@db":                   "mysql://root:<redacted>@db",
		"https://user:password1@example.com":         "https://user:<redacted>@example.com",
		`{"pwd": 4711, "user": "etl"}`:               `{"pwd": <redacted>, "user": "etl"}`,
		"-DdbPwd=(a)b -Xss4m":                        "-DdbPwd=<redacted> -Xss4m",
		"<name>a.token</name><value>\n  a b</value>": "<name>a.token</name><value>\n  <redacted></value>",
		"jdbc:x://h/d?password=%40a&ssl=1":           "jdbc:x://h/d?password=<redacted>&ssl=1",
	} {
		if got := textcheck.Redact("", value); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestInnocentSettingsPass(t *testing.T) {
	for name, value := range map[string]string{
		"password.policy":      "strict",
		"input.regex":          `^(\S+) .*[?&]token=([^&]*) secret=(\S+) api_key=[0-9a-f]+$`,
		"output.format.string": "%1$s token=%2$s",
		"json.schema":          `{"token": {"type": "string"}, "password": null, "secret": [], "has_password": true}`,
		"basic.auth.user.info": "etl:${env.PASSWORD}",
		"spark.sql.statistics.colStats.account_key.distinctCount": "1234567",
		"parquet.bloom.filter.expected.ndv#session_token":         "1000000",
		"password.min.length":                     "12",
		"password_attempts":                       "3",
		"token.ttl":                               "one day",
		"TOKEN_URL":                               "https://login.invalid/oauth2/token",
		"has_password":                            "yes",
		"hive.sql.dbcp.password.keystore":         "jceks://hdfs/keys",
		"hive.sql.dbcp.password.key":              "db",
		"write.metadata.metrics.column.password":  "counts",
		"mapping.token":                           "Token",
		"encryption.key-id":                       "lake",
		"s3.sse.key":                              "1234abcd-12ab-34cd-56ef-1234567890ab",
		"s3.session-token-expires-at-ms":          "1790000000000",
		"adls.auth.shared-key.account.name":       "lake",
		"hadoop.security.authorization":           "ranger",
		"basic.auth.credentials.source":           "USER_INFO",
		"hoodie.datasource.write.recordkey.field": "id",
		"fs.azure.sas.token.provider.type.a.dfs.core.windows.net":  "org.example.Fixed",
		"fs.azure.account.oauth2.client.id.a.dfs.core.windows.net": "etl",
		"fs.azure.account.keyprovider.a.blob.core.windows.net":     "org.example.Shell",
		"spark.kubernetes.authenticate.driver.oauthTokenFile":      "token",
		"spark.redaction.regex":                                    "(?i)secret|password|token",
		"header.Authorization":                                     "Bearer ${env.TOKEN}",
		"url":                                                      "jdbc:oracle:thin:@//db:1521/a?user=a@b",
		"wallet":                                                   "jdbc:oracle:thin:/@db",
		"path":                                                     "abfss://lake@a.dfs.core.windows.net:443/a@b",
		"sqlserver":                                                "jdbc:sqlserver://db:1433;databaseName=a;user=etl@db",
	} {
		if textcheck.HoldsSecret(name, value) {
			t.Errorf("%s = %q was taken for a secret", name, value)
		}
	}
}

func TestProseAndQueriesPass(t *testing.T) {
	for _, text := range []string{
		"The user's password=hashed. Bearer tokens are in another table; authorization: basic only",
		"The host, such as sub.example.com of http://user:password@sub.example.com/page.html",
		"As jdbc:oracle:thin:username/password@db, ftp://etl:***@host, https://a/?api_key=YOUR_API_KEY or https://a/?token=<access-token>",
		`SELECT regexp_replace(url, '://.*:.*@', '://xxx:xxx@'), url RLIKE '//\\w+:\\w+@|://\\w+:\\w+@' FROM t WHERE url LIKE 'http://%:%@%' OR url LIKE '%&sig=%'`,
		"SELECT 1 FROM t WHERE token='abc' AND url LIKE '%?token=%' AND region = 'ASIA'",
		"SELECT regexp_extract(url, '&token=([^&]+)'), concat('https://a/?api_key=', k), concat('http://', h, ':', p, '/a@b') FROM t",
	} {
		if got := textcheck.RedactText(text); got != text {
			t.Errorf("got %q", got)
		}
	}
}

func TestAValueIsConcealedInAMessage(t *testing.T) {
	for _, c := range []struct{ message, value, want string }{
		{`found "a \"long\" value".`, `a "long" value`, `found "*".`},
		{`found "a value that is c".`, "a value that is cut short", `found "*".`},
		{"s3://lake-one and s3://lake-two", "s3://lake-two", "s3://lake-one and *"},
		{`sql/1/a.sql:1:1: 'n' = '1', not 11 but 1.`, "1", `sql/1/a.sql:1:1: 'n' = '*', not 11 but *.`},
		{`found "a\tpin" and 'a\073pin', not spin.`, "pin", `found "a\t*" and 'a\073*', not spin.`},
		{"nothing", "", "nothing"},
	} {
		ps := problem.List{{Detail: c.message}}
		textcheck.Conceal(ps, c.value, "*")
		if got := ps[0].Detail; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

// The schema that Spark keeps in a parameter has a name and a bare value every few bytes.
func BenchmarkTheSchemaOfAWideTable(b *testing.B) {
	schema := strings.Repeat(`{"name":"order_key","type":"long","nullable":true,"metadata":{}},`, 1000)
	for b.Loop() {
		if textcheck.HoldsSecret("schema", schema) {
			b.Fatal("it was taken for a secret")
		}
	}
}

func TestASessionTokenThatAWSEchoesIsRedacted(t *testing.T) {
	const before, after = "The Canonical String for this request should have been\n'POST\n/\nx-amz-security-token:", "\nx-amz-target:AWSGlue.GetTable"
	if got := textcheck.RedactMessage(before + "IQoJb3JpZ2luX2VjEJr//////////wEa+CXVz==" + after); got != before+textcheck.Redacted+after {
		t.Errorf("got %q", got)
	}
}
