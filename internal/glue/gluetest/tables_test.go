package gluetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestNamesAreFoldedAndDefaultsFilledIn(t *testing.T) {
	c := newClient(t)
	c.ok("CreateTable", `{'DatabaseName': 'DB', 'TableInput': {'Name': 'A|b', 'LastAccessTime': 7.9, 'Owner': null,
		'StorageDescriptor': {'Columns': [{'Name': 'Id', 'Type': 'Strng'}]}}}`)
	table := c.table("Db", "a|B")
	for path, want := range map[string]string{
		"Name": "a|b", "DatabaseName": "db", "CatalogId": Account, "CreateTime": "1000", "LastAccessTime": "7", "VersionId": "0",
		"StorageDescriptor.Columns.Name": "id", "StorageDescriptor.Columns.Type": "Strng", "StorageDescriptor.NumberOfBuckets": "0",
	} {
		c.has(table, "Table."+path, want)
	}
	c.has(table, "Table.StorageDescriptor.Location")
	c.refused(Exists, "CreateTable", `{'DatabaseName': 'db', 'TableInput': {'Name': 'T'}}`)
	c.refused(Exists, "CreateDatabase", `{'DatabaseInput': {'Name': 'DB'}}`)
	c.refused(NotFound, "CreateTable", `{'DatabaseName': 'none', 'TableInput': {'Name': 't'}}`)
}

func TestLengthsAndPatternsHold(t *testing.T) {
	c := newClient(t)
	for members, most := range map[string]int{
		`'Owner': '%s'`:                                     255,
		`'Description': '%s'`:                               2048,
		`'ViewOriginalText': '%s'`:                          409_600,
		`'Parameters': {'%s': 'v'}`:                         255,
		`'Parameters': {'k': '%s'}`:                         512_000,
		`'PartitionKeys': [{'Name': 'c', 'Comment': '%s'}]`: 255,
		`'StorageDescriptor': {'InputFormat': '%s'}`:        128,
		`'StorageDescriptor': {'Location': '%s'}`:           2056,
	} {
		request := `{'DatabaseName': 'db', 'TableInput': {'Name': 't', ` + members + `}}`
		c.ok("UpdateTable", request, strings.Repeat("x", most))
		c.refused(Validation, "UpdateTable", request, strings.Repeat("x", most-1)+"é")
	}
	const update = `{'DatabaseName': 'db', 'TableInput': {'Name': 't', %s}}`
	c.ok("UpdateTable", update, `'Description': 'a\r\nb', 'PartitionKeys': [{'Name': 'c', 'Comment': 'a\tb😀', 'Parameters': {}}]`)
	c.refused(Validation, "UpdateTable", update, `'PartitionKeys': [{'Name': 'c', 'Comment': 'a\nb'}]`)
	c.refused(Validation, "UpdateTable", update, `'Description': '\u0001'`)
	c.refused(Validation, "UpdateTable", update, `'StorageDescriptor': {'SerdeInfo': {'Name': ''}}`)
	c.refused(Validation, "UpdateTable", update, `'PartitionKeys': [{'Type': 'int'}]`)
	c.refused(Invalid, "UpdateTable", update, `'PartitionKeys': [{'Name': 'c', 'Parameters': {'k': 'v'}}]`)
	c.refused(Validation, "CreateDatabase", `{'DatabaseInput': {'Name': 'd', 'LocationUri': ''}}`)
	c.equal("what is unknown", c.Unknown(), []string(nil))

	c.refused(Validation, "UpdateTable", update, `'VersionId': '3'`)
	c.refused("UnknownOperationException", "RenameTable", `{}`)
	c.equal("what is unknown", c.Unknown(), []string{"the call RenameTable", "the field UpdateTable.TableInput.VersionId"})
}

func TestAnUpdateReplacesAllAndComparesVersions(t *testing.T) {
	c := newClient(t)
	c.Advance(time.Minute)
	const update = `{'DatabaseName': 'db', 'TableInput': {'Name': 't', 'Owner': '%s'}, %s}`
	c.ok("UpdateTable", update, "ada", `'VersionId': '0'`)
	c.refused(Conflict, "UpdateTable", update, "late", `'VersionId': '0'`)
	c.refused(Invalid, "UpdateTable", update, "renamed", `'Name': 'u'`)
	c.refused(NotFound, "UpdateTable", `{'DatabaseName': 'db', 'TableInput': {'Name': 'u'}}`)
	c.ok("UpdateTable", update, "bo", `'SkipArchive': true`)
	table := c.table("db", "t")
	c.equal("the version and the times", slices.Concat(at(table, "Table.VersionId"), at(table, "Table.CreateTime"), at(table, "Table.UpdateTime")),
		[]string{"2", "1000", "1060"})
	c.has(table, "Table.StorageDescriptor")

	c.equal("the versions", c.listed("GetTableVersions", "TableVersions.VersionId", "$T"), []string{"0", "2"})
	c.has(c.ok("GetTableVersion", `{$T, 'VersionId': '0'}`), "TableVersion.Table.StorageDescriptor.Columns.Name", "id")
	c.has(c.ok("BatchDeleteTableVersion", `{$T, 'VersionIds': ['0', '1', '2']}`), "Errors.ErrorDetail.ErrorCode", NotFound, Invalid)
	c.refused(NotFound, "DeleteTableVersion", `{$T, 'VersionId': '0'}`)

	c.has(c.ok("BatchDeleteTable", `{'DatabaseName': 'db', 'TablesToDelete': ['none', 'T']}`), "Errors.TableName", "none")
	c.addTables("t")
	c.has(c.table("db", "t"), "Table.VersionId", "0")
}

func TestADatabaseIsReplacedWholeAndTakesAllWithIt(t *testing.T) {
	c := newClient(t)
	const permissions = "Database.CreateTableDefaultPermissions.Permissions"
	c.has(c.ok("GetDatabase", `{'Name': 'db'}`), permissions, "ALL")
	c.refused(Invalid, "UpdateDatabase", `{'Name': 'db', 'DatabaseInput': {'Name': 'other'}}`)
	c.ok("UpdateDatabase", `{'Name': 'db', 'DatabaseInput': {'Name': 'DB'}}`)
	c.has(c.ok("GetDatabase", `{'Name': 'db'}`), permissions)

	const arn = `'ResourceArn': 'arn:aws:glue:us-east-1:111122223333:database/db'`
	c.ok("TagResource", `{%s, 'TagsToAdd': {'a': '1', 'b': '2'}}`, arn)
	c.ok("UntagResource", `{%s, 'TagsToRemove': ['a']}`, arn)
	c.has(c.ok("GetTags", `{%s}`, arn), "Tags", "map[b:2]")

	c.SetModes(Modes{Hidden: []string{"db.t"}})
	c.has(c.ok("GetTables", `{'DatabaseName': 'db'}`), "TableList")
	c.refused(Denied, "GetPartitions", `{$T}`)
	c.ok("DeleteDatabase", `{'Name': 'db'}`)
	c.ok("CreateDatabase", `{'DatabaseInput': {'Name': 'db'}}`)
	c.refused(NotFound, "GetTable", `{'DatabaseName': 'db', 'Name': 't'}`)
	c.SetModes(Modes{DeniesMissing: true})
	c.refused(Denied, "GetTable", `{'DatabaseName': 'db', 'Name': 't'}`)
}

func TestListingsComeInPages(t *testing.T) {
	c := newClient(t)
	names := []string{"t"}
	for n := range 129 {
		names = append(names, fmt.Sprintf("t%03d", n))
	}
	c.addTables(names[1:]...)
	const inDB = `'DatabaseName': 'db', 'MaxResults': 100`
	sizes := func(request string) (sizes []int) {
		for _, page := range c.pages("GetTables", "TableList.Name", request) {
			sizes = append(sizes, len(page))
		}
		return sizes
	}
	c.equal("the pages", sizes(inDB), []int{100, 30})
	c.equal("the pages of a filter that nothing passes", sizes(inDB+`, 'Expression': 't0'`), []int{0, 0})
	c.equal("a page is sorted", slices.IsSorted(c.pages("GetTables", "TableList.Name", inDB)[0]), false)
	c.equal("a pattern", c.listed("GetTables", "TableList.Name", inDB+`, 'Expression': 't|*27|t00[12]'`), []string{"t", "t001", "t002", "t027", "t127"})
	c.equal("what is not asked for", c.listed("GetTables", "TableList.VersionId", inDB+`, 'AttributesToGet': ['NAME']`), []string(nil))
	c.refused(Validation, "GetTables", `{'DatabaseName': 'db', 'MaxResults': 101}`)
	c.refused(Invalid, "GetDatabases", `{'NextToken': '%s'}`, at(c.ok("GetTables", "{%s}", inDB), "NextToken")[0])

	c.SetModes(Modes{ShortPages: true})
	short := sizes(inDB)
	c.equal("the first short pages, and the last", append(short[:5:5], short[len(short)-1]), []int{0, 1, 2, 3, 0, 0})
	c.equal("all short pages", c.listed("GetTables", "TableList.Name", inDB), names)
}

func TestLinksAreFollowed(t *testing.T) {
	c := newClient(t)
	c.refused(Invalid, "CreateDatabase", `{'DatabaseInput': {'Name': 'link', 'Description': 'd', 'TargetDatabase': {'DatabaseName': 'db'}}}`)
	c.ok("CreateDatabase", `{'DatabaseInput': {'Name': 'link', 'TargetDatabase': {'DatabaseName': 'db'}}}`)
	c.ok("CreateTable", `{'DatabaseName': 'db', 'TableInput': {'Name': 'alias', 'TargetTable': {'DatabaseName': 'db', 'Name': 't'}}}`)
	c.has(c.table("link", "t"), "Table.DatabaseName", "db")
	c.has(c.table("db", "alias"), "Table.TargetTable.Name", "t")
	c.has(c.table("db", "alias"), "Table.PartitionKeys.Name", "n", "s")

	c.ok("UpdateTable", `{'DatabaseName': 'db', 'TableInput': {'Name': 'alias', 'Owner': 'ada'}}`)
	c.ok("UpdateDatabase", `{'Name': 'link', 'DatabaseInput': {'Name': 'link', 'Description': 'through'}}`)
	c.ok("DeleteTable", `{'DatabaseName': 'db', 'Name': 'alias'}`)
	c.has(c.table("db", "t"), "Table.Owner", "ada")

	c.ok("DeleteTable", `{'DatabaseName': 'link', 'Name': 't'}`)
	c.ok("DeleteDatabase", `{'Name': 'link'}`)
	c.refused(NotFound, "GetTable", `{'DatabaseName': 'db', 'Name': 't'}`)
	c.has(c.ok("GetDatabase", `{'Name': 'db'}`), "Database.Description", "through")
}

func TestAccountsAndRegionsAreApart(t *testing.T) {
	c := newClient(t)
	stranger := c.as("444455556666", Region)
	c.as(Key, "eu-west-1").refused(NotFound, "GetDatabase", `{'Name': 'db'}`)
	stranger.refused(NotFound, "GetDatabase", `{'Name': 'db'}`)
	stranger.refused(Denied, "GetDatabase", `{'Name': 'db', 'CatalogId': '%s'}`, Account)
	c.Share(Account)
	stranger.has(stranger.ok("GetDatabase", `{'Name': 'db', 'CatalogId': '%s'}`, Account), "Database.CatalogId", Account)
}

func TestFunctions(t *testing.T) {
	c := newClient(t)
	const create = `{'DatabaseName': '%s', 'FunctionInput': {'FunctionName': 'F%d', 'ClassName': 'C', 'OwnerName': 'ada'}}`
	for n := range 100 {
		c.ok("CreateUserDefinedFunction", create, "db", n)
	}
	c.ok("CreateDatabase", `{'DatabaseInput': {'Name': 'other'}}`)
	c.refused(OverQuota, "CreateUserDefinedFunction", create, "other", 0)
	c.refused(Exists, "CreateUserDefinedFunction", create, "db", 0)

	const f1 = `'DatabaseName': 'db', 'FunctionName': 'F1'`
	c.refused(Invalid, "UpdateUserDefinedFunction", `{%s, 'FunctionInput': {'FunctionName': 'g'}}`, f1)
	c.ok("UpdateUserDefinedFunction", `{%s, 'FunctionInput': {'FunctionName': 'f1', 'ClassName': 'D'}}`, f1)
	c.has(c.ok("GetUserDefinedFunction", `{%s}`, f1), "UserDefinedFunction.OwnerName")
	c.ok("DeleteUserDefinedFunction", `{%s}`, f1)
	c.equal("a pattern", c.listed("GetUserDefinedFunctions", "UserDefinedFunctions.FunctionName", `'DatabaseName': 'db', 'Pattern': '\\Qf\\E[0-2]'`),
		[]string{"f0", "f2"})
	c.refused(Validation, "GetUserDefinedFunctions", `{'DatabaseName': 'db'}`)
}
