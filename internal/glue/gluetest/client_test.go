package gluetest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// A client is the one under test, on a stand-in that has the database db and in it the table t, partitioned by n and s.
// Its requests are JSON with ' in place of ", in which $T stands for the members that name that table.
type client struct {
	*testing.T
	*Server
	who caller
}

const tableT = `{'Name': 't', 'PartitionKeys': [{'Name': 'n', 'Type': 'int'}, {'Name': 's', 'Type': 'varchar(9)'}],
	'StorageDescriptor': {'Columns': [{'Name': 'id', 'Type': 'bigint'}]}}`

func newClient(t *testing.T) client {
	t.Parallel()
	c := client{t, New(), caller{Key, Region}}
	c.SetClock(func() time.Time { return time.Unix(1000, 999_000_000) })
	c.ok("CreateDatabase", `{'DatabaseInput': {'Name': 'db'}}`)
	c.ok("CreateTable", `{'DatabaseName': 'db', 'TableInput': %s}`, tableT)
	return c
}

func (c client) as(key, region string) client { return client{c.T, c.Server, caller{key, region}} }

func (c client) call(operation, request string, args ...any) (any, error) {
	request = strings.ReplaceAll(fmt.Sprintf(request, args...), "$T", `'DatabaseName': 'db', 'TableName': 't'`)
	answer, err := c.answer(c.who, operation, []byte(strings.ReplaceAll(request, "'", `"`)))
	text, _ := json.Marshal(answer)
	var decoded any
	_ = json.Unmarshal(text, &decoded)
	return decoded, err
}

func (c client) ok(operation, request string, args ...any) any {
	c.Helper()
	answer, err := c.call(operation, request, args...)
	if err != nil {
		c.Fatalf("%s %.200s: %v", operation, fmt.Sprintf(request, args...), err)
	}
	return answer
}

func (c client) refused(code, operation, request string, args ...any) {
	c.Helper()
	if _, err := c.call(operation, request, args...); err == nil || refusalIn(err).Code != code {
		c.Errorf("%s %.200s: got the error %v, want %s", operation, fmt.Sprintf(request, args...), err, code)
	}
}

// at returns the values that a path such as "Errors.ErrorDetail.ErrorCode" leads to, through every element of each list.
func at(value any, path string) (values []string) {
	member, rest, _ := strings.Cut(path, ".")
	switch value := value.(type) {
	case nil:
	case []any:
		for _, element := range value {
			values = append(values, at(element, path)...)
		}
	case Object:
		if path == "" {
			return []string{fmt.Sprint(value)}
		}
		return at(value[member], rest)
	default:
		return []string{fmt.Sprint(value)}
	}
	return values
}

func (c client) has(answer any, path string, want ...string) {
	c.Helper()
	c.equal(path, at(answer, path), want)
}

func (c client) equal(what string, got, want any) {
	c.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		c.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// pages returns what a path leads to in each page of a listing. The request has members, without braces.
func (c client) pages(operation, path, request string) (pages [][]string) {
	c.Helper()
	for token := ""; ; {
		answer := c.ok(operation, "{%s%s}", request, token)
		pages = append(pages, at(answer, path))
		if len(at(answer, "NextToken")) == 0 {
			return pages
		}
		token = fmt.Sprintf(", 'NextToken': '%s'", at(answer, "NextToken")[0])
	}
}

// listed is all of pages, sorted.
func (c client) listed(operation, path, request string) []string {
	c.Helper()
	return slices.Sorted(slices.Values(slices.Concat(c.pages(operation, path, request)...)))
}

func (c client) table(database, name string) any {
	c.Helper()
	return c.ok("GetTable", `{'DatabaseName': '%s', 'Name': '%s'}`, database, name)
}

func (c client) addTables(names ...string) {
	c.Helper()
	for _, name := range names {
		c.ok("CreateTable", `{'DatabaseName': 'db', 'TableInput': {'Name': '%s'}}`, name)
	}
}

// keys returns a list of the partitions from n=0 up.
func keys(count int) string {
	var each []string
	for n := range count {
		each = append(each, fmt.Sprintf(`{'Values': ['%d', 'x']}`, n))
	}
	return "[" + strings.Join(each, ", ") + "]"
}
