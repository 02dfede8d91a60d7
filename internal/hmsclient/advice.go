package hmsclient

import (
	"errors"
	"regexp"
	"strings"

	"terraform-provider-metastore/internal/hmsclient/rpc"
	"terraform-provider-metastore/internal/hmsclient/wire"
)

// serverAdvice turns the raw messages that users meet most into a cause and a fix. The first match wins.
var serverAdvice = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{
		regexp.MustCompile(`No FileSystem for scheme:? "?([\w+.-]+)`),
		"The metastore has no driver for $1:// locations, and it needs one even for external tables. Add the file " +
			"system's jar to the server and set fs.$1.impl there, or use a scheme that it has (outside EMR, S3 is usually s3a://).",
	},
	{
		regexp.MustCompile(`Class ([\w.]+FileSystem) not found`),
		"The metastore cannot load $1, the driver for this location. Add its jar (hadoop-aws for s3a://) to the server's class path.",
	},
	{
		regexp.MustCompile(`(?i)in column "?[\x60"]*(\w+)[\x60"]* that has maximum length of (\d+)`),
		"A value is longer than the $2 characters that the metastore's SQL column $1 holds. Shorten it.",
	},
	{
		regexp.MustCompile(`Incorrect string value`),
		"The metastore's MySQL columns are latin1 and cannot hold this text. Convert the comment, parameter and location columns " +
			"to utf8mb4, or keep to Latin-1 characters.",
	},
	{
		regexp.MustCompile(`(?i)(Insert|Update|Put request|Add request).* failed|INSERT INTO`),
		"The metastore's SQL database refused a row. The usual causes are a comment, type or parameter longer than its " +
			"SQL column, and text outside Latin-1 on MySQL. Shorten or replace the value; the server's log names the column.",
	},
	{
		regexp.MustCompile(`is not a directory|Unable to create database (managed |external )?(path|directory)`),
		"The metastore could not make the location's directory. Check that no file has that name, and that the server, " +
			"or the provider's user where the server impersonates it, may write there.",
	},
	{
		regexp.MustCompile(`Permission denied|AccessControlException|AccessDenied`),
		"The metastore or its file system denied access. Grant it to the provider's user, or set user in the provider.",
	},
	{
		regexp.MustCompile(`(?i)should not be located within managed warehouse root`),
		"Hive 4 keeps its managed warehouse for transactional tables. Choose a location outside it.",
	},
	{
		regexp.MustCompile(`^Internal error processing (alter|create|add)_`),
		"The metastore failed without giving a reason; its log has one. A frequent cause is a location whose file " +
			"system jar, such as hadoop-aws for s3a://, is missing from the server.",
	},
}

// withAdvice adds the cause and the fix to a refusal that is known.
func withAdvice(err error, args wire.Struct) error {
	if refusal, ok := errors.AsType[*rpc.ServerError](err); ok {
		refusal.Advice = adviceFor(refusal.Message)
		if errors.Is(err, errMeta) && failedStatement.MatchString(refusal.Message) {
			refusal.Advice = strings.TrimSpace(refusal.Advice + "\n\n" + charsetAdvice(args))
		}
	}
	return err
}

func adviceFor(message string) string {
	for _, known := range serverAdvice {
		if match := known.pattern.FindStringSubmatchIndex(message); match != nil {
			return string(known.pattern.ExpandString(nil, known.advice, message, match))
		}
	}
	return ""
}
