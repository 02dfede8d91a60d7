package sqlschema

import (
	"fmt"
	"slices"
	"strings"
)

// refuseRequest returns why a database in this condition cannot be brought to the requested version.
func refuseRequest(found *inspection, condition Condition, version string, request Request) *RefusalError {
	switch {
	case condition == Vendor && version == "":
		return refuseVersion("This is a vendor's schema", "The database has Cloudera's table CDH_VERSION, and no row in VERSION. "+
			"Only the vendor's tools may change such a schema, so use them to record its version first.")
	case condition == Vendor && version != request.Version:
		return refuseVersion("This is a vendor's schema", "The database holds schema %q of a Cloudera or Hortonworks distribution. "+
			"Those differ from Apache's and have upgrade paths of their own, so only the vendor's tools may change them. "+
			"To record it as it is, set version = %[1]q.", version)
	case condition == Unmodelled && version != request.Version:
		return refuseVersion("Unsupported schema version", "The database holds schema %q, and this provider knows only %s. "+
			"Bring it to one of those with Hive's schematool or, to record it as it is, set version = %[1]q.", version, strings.Join(versions, ", "))
	case condition == Vendor, condition == Unmodelled:
		return nil
	case condition == Installed && isModelled(request.Version):
		return refuseChange(version, request)
	case !isModelled(request.Version):
		return refuseVersion("Unsupported schema version", "This provider can create, check and upgrade to %s. "+
			"It accepts %q only for a database that holds that version already.", strings.Join(versions, ", "), request.Version)
	case condition == Creating && version != request.Version:
		return refuseVersion("Another version is half created", "The creation of schema %s was interrupted. "+
			"Apply with version = %[1]q to finish it, or start again with an empty database.", version)
	case found.catalog.table("TBLS") == nil && found.catalog.table("tbls") != nil && found.catalog.table("dbs") != nil:
		return errFoldedNames
	case condition == HalfBuilt, condition == AutoCreated:
		return refuseCompletion(found, condition, request)
	}
	return nil
}

func refuseVersion(summary, format string, args ...any) *RefusalError {
	return &RefusalError{Setting: "version", Summary: summary, Detail: fmt.Sprintf(format, args...)}
}

func refuseChange(version string, request Request) *RefusalError {
	switch {
	case version == request.Version:
		return nil
	case isOlder(request.Version, version):
		return refuseVersion("A schema cannot be downgraded", "The database holds schema %s, which is newer than %s. "+
			"Set version = %[1]q, or restore the database from a backup made before the upgrade.", version, request.Version)
	case request.Managed == "":
		return refuseVersion("The database holds an older schema", "The schema is at version %s, and a schema is never upgraded on first "+
			"contact. Apply with version = %[1]q to adopt it, and then change version to %q.", version, request.Version)
	}
	return nil
}

func refuseCompletion(found *inspection, condition Condition, request Request) *RefusalError {
	explanation := found.describeIncomplete(condition, "")
	if fits := found.bestFits(); !slices.Contains(fits, request.Version) {
		return refuseVersion("The existing tables belong to another version", "%s Complete it first, with version = %q and "+
			"complete_existing = true. It can be upgraded afterwards.", explanation, fits[len(fits)-1])
	}
	if !request.Complete {
		return &RefusalError{Setting: "complete_existing", Summary: "The schema is incomplete", Detail: explanation +
			"\n\nSet complete_existing = true to add what is missing. Existing rows are kept."}
	}
	return nil
}

// errFoldedNames keeps a second, empty schema from being made beside one whose names were folded.
var errFoldedNames = &RefusalError{
	Summary: "Hive's tables are there in lower case",
	Detail: "The database has the tables dbs and tbls, but this server tells upper from lower case, so a metastore would not find them. " +
		"That happens to a dump of a MySQL server with lower_case_table_names = 1. Load it into such a server, or rename the tables.",
}
