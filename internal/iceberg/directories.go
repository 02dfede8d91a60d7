package iceberg

import "terraform-provider-metastore/internal/catalog"

// pathProperties send files elsewhere than to the table's location. The last two are older names of the one for data files.
var pathProperties = []string{metadataPathProperty, "write.data.path", "write.object-storage.path", "write.folder-storage.path"}

// Directories returns where a table with this location and these properties puts its files. The location comes first.
func Directories(location string, properties map[string]string, others ...string) catalog.Directories {
	locations := append([]string{location}, others...)
	for _, key := range pathProperties {
		locations = append(locations, properties[key])
	}
	return catalog.DirectoriesAt(locations...)
}

// Directories returns where the table puts its files.
func (m Metadata) Directories() catalog.Directories { return Directories(m.Location, m.Properties) }
