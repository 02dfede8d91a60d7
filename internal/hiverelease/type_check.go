package hiverelease

import (
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hivetype"
)

// TypeCheckSetting makes a server refuse column type changes that it deems incompatible.
const TypeCheckSetting = "hive.metastore.disallow.incompatible.col.type.changes"

func (r Release) typeCheck() *catalog.TypeCheck {
	onByDefault := r.TypeCheck == "" && r.Major >= 2
	if !onByDefault && !strings.EqualFold(r.TypeCheck, "true") {
		return nil
	}
	return &catalog.TypeCheck{Setting: TypeCheckSetting, Accepts: r.acceptsTypeChange, ParsesStoredTypes: r.Major == 2}
}

func (r Release) acceptsTypeChange(from, to hivetype.Type) bool {
	switch {
	case r.Major == 1:
		return isBarePrimitive(from) && isBarePrimitive(to)
	case from.Kind == to.Kind:
		// From Hive 3 on, only the first word is compared.
		return from.IsPrimitive() || r.Major >= 3
	case from.Kind == hivetype.Void:
		return true
	case to.Kind.IsText():
		return from.Kind.IsText() || from.Kind.IsNumeric() || from.Kind == hivetype.Date || from.Kind == hivetype.Timestamp
	case from.Kind.IsText():
		return r.Major < 4 && to.Kind == hivetype.Double
	}
	return from.Kind.Promotes(to.Kind)
}

func isBarePrimitive(t hivetype.Type) bool {
	return t.IsPrimitive() && t.String() == string(t.Kind)
}
