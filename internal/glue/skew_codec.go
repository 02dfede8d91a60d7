package glue

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"terraform-provider-metastore/internal/catalog"
)

func decodeSkew(storage types.StorageDescriptor) *catalog.Skew {
	raw := storage.SkewedInfo
	if raw == nil || len(raw.SkewedColumnNames) == 0 {
		return nil
	}
	return &catalog.Skew{
		Columns:             convert(raw.SkewedColumnNames, strings.ToLower),
		Values:              convert(raw.SkewedColumnValues, splitSkewedValue),
		StoredAsDirectories: storage.StoredAsSubDirectories,
	}
}

func patchSkew(storage *types.StorageDescriptor, s *catalog.Skew) {
	if reflect.DeepEqual(decodeSkew(*storage), s) {
		return
	}
	s = cmp.Or(s, &catalog.Skew{})
	raw := *cmp.Or(storage.SkewedInfo, &types.SkewedInfo{})
	raw.SkewedColumnNames, raw.SkewedColumnValues = convert(s.Columns, strings.ToLower), convert(s.Values, joinSkewedValue)
	// Hive records here the directory of each skewed value that it has written.
	raw.SkewedColumnValueLocationMaps = parametersOf(raw.SkewedColumnValueLocationMaps)
	maps.DeleteFunc(raw.SkewedColumnValueLocationMaps, func(value, _ string) bool {
		return !slices.Contains(raw.SkewedColumnValues, joinSkewedValue(splitSkewedValue(value)))
	})
	storage.SkewedInfo, storage.StoredAsSubDirectories = &raw, s.StoredAsDirectories
}

// joinSkewedValue makes one text of a value for each column, as AWS's client for Hive does: each item follows
// its length, as Java counts it, and a "$".
func joinSkewedValue(items []string) string {
	var joined strings.Builder
	for _, item := range items {
		joined.WriteString(strconv.Itoa(len(utf16.Encode([]rune(item)))) + "$" + item)
	}
	return joined.String()
}

// splitSkewedValue takes a text of any other form, as clients that know nothing of Hive write it, for one item.
func splitSkewedValue(joined string) (items []string) {
	for rest := joined; rest != "" || items == nil; {
		digits, after, found := strings.Cut(rest, "$")
		units := utf16.Encode([]rune(after))
		length, err := strconv.ParseUint(digits, 10, 31)
		if !found || err != nil || int(length) > len(units) {
			return []string{joined}
		}
		items, rest = append(items, string(utf16.Decode(units[:length]))), string(utf16.Decode(units[length:]))
	}
	return items
}
