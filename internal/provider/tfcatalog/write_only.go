package tfcatalog

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// writeOnlyMap is the twin of the map that is named.
func writeOnlyMap(name, version string) schema.MapAttribute {
	return schema.MapAttribute{
		ElementType: types.StringType, Optional: true, WriteOnly: true,
		MarkdownDescription: "Further entries of `" + name + "` whose values are [secrets](../guides/secrets.md). No plan and no state holds these values. " +
			"By default there are none. Changes in place when a key is added or removed, or when `" + version + "` changes.",
	}
}

func writeOnlyVersion(of string) schema.Int64Attribute {
	return schema.Int64Attribute{
		Optional: true,
		MarkdownDescription: "A number that you must set together with " + of + ". It has no default. " +
			"Change the number to write the secret values again, in place.",
	}
}

func writeOnlyKeys(of string) schema.ListAttribute {
	return computedTextList("The keys of `" + of + "` that the metastore has, in order. The list is null if `" + of + "` is not set.")
}
