package glue

import (
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"terraform-provider-metastore/internal/catalog"
)

// The parameters that Iceberg's own client gives each column.
const (
	icebergFieldID       = "iceberg.field.id"
	icebergFieldOptional = "iceberg.field.optional"
	icebergFieldCurrent  = "iceberg.field.current"
)

// trinosColumnParameters describe a column as of the last commit that Trino made.
var trinosColumnParameters = []string{"trino_type_id", "trino_not_null"}

// renamedFields maps the name of each current column whose field now has another to that.
func renamedFields(raw []types.Column, fields []catalog.IcebergField) map[string]string {
	byID, renamed := map[string]string{}, map[string]string{}
	for _, column := range raw {
		if column.Parameters[icebergFieldCurrent] != "false" {
			byID[column.Parameters[icebergFieldID]] = strings.ToLower(aws.ToString(column.Name))
		}
	}
	for _, field := range fields {
		if was, isStored := byID[strconv.Itoa(field.ID)]; isStored && !field.Former && was != field.Name {
			renamed[was] = field.Name
		}
	}
	return renamed
}

// icebergColumns builds the copy of each field on its stored column.
func icebergColumns(raw []types.Column, fields []catalog.IcebergField) []types.Column {
	stored := columnsByName(underNewNames(raw, renamedFields(raw, fields)))
	return convert(fields, func(field catalog.IcebergField) types.Column {
		field.Comment = ifItFits(field.Comment, maxColumnComment, "\t")
		column := patchColumn(stored, field.Column)
		column.Parameters = parametersOf(column.Parameters)
		for _, key := range trinosColumnParameters {
			delete(column.Parameters, key)
		}
		column.Parameters[icebergFieldID] = strconv.Itoa(field.ID)
		column.Parameters[icebergFieldOptional] = strconv.FormatBool(!field.Required)
		column.Parameters[icebergFieldCurrent] = strconv.FormatBool(!field.Former)
		return column
	})
}

// The lengths, in bytes, of the texts that only copy Iceberg's metadata.
const (
	maxDescription   = 2048
	maxColumnComment = 255
)

// ifItFits returns "" for a copy that Glue would refuse. An engine may have put such a text in a table's metadata,
// and that must not keep the table from all later commits.
func ifItFits(text string, limit int, allowedControls string) string {
	if len(text) > limit || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && !strings.ContainsRune(allowedControls, r) }) {
		return ""
	}
	return text
}
