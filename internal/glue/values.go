package glue

import (
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"terraform-provider-metastore/internal/catalog"
)

func lower(name string) *string { return new(strings.ToLower(name)) }

// optional leaves an empty text out, since Glue refuses one in many fields.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// patchText leaves an absent field absent and an empty one empty, unless the text differs.
func patchText(stored *string, text string) *string {
	if aws.ToString(stored) == text {
		return stored
	}
	return optional(text)
}

// parametersOf returns a copy that can be written to, also of nil.
func parametersOf(parameters map[string]string) map[string]string {
	copied := make(map[string]string, len(parameters)+1)
	maps.Copy(copied, parameters)
	return copied
}

// convert returns a list that is not nil, which the SDK would leave out.
func convert[From, To any](list []From, each func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = each(item)
	}
	return converted
}

// originOf keeps whole seconds, since nothing says that every call gives a time with the same precision.
// A table's version is of no use here: a table that is made anew starts at 0 again.
func originOf(created *time.Time) catalog.Origin {
	if created == nil {
		return catalog.Origin{}
	}
	return catalog.Origin{Created: created.Unix()}
}

// stamped returns a copy of the parameters with the time that a Hive Metastore gives an object which has none.
func stamped(parameters map[string]string) map[string]string {
	parameters = parametersOf(parameters)
	if parameters[catalog.DDLTimeParameter] == "" {
		parameters[catalog.DDLTimeParameter] = strconv.FormatInt(time.Now().Unix(), 10)
	}
	return parameters
}
