package hiverelease

import (
	"fmt"
	"regexp"

	"terraform-provider-metastore/internal/catalog"
)

// versionPattern demands the minor number of Hive 4, whose releases differ in their limits.
var versionPattern = regexp.MustCompile(`^(?:[1-3](?:\.\d+){0,2}|4(?:\.\d+){1,2})$`)

// Named returns the release of a version that a user has written, such as 3.1, with its default settings.
func Named(version string) (Release, error) {
	if !versionPattern.MatchString(version) {
		return Release{}, fmt.Errorf("%.40q is not a release such as 2.3, 3.1 or 4.2", version)
	}
	return Release{Major: int(version[0] - '0'), Reported: version + ".0"}, nil
}

// AnyServer stands for a Hive whose release is not known. It refuses a new object only where every release does.
func AnyServer() catalog.Server {
	return catalog.Server{
		Name: "Hive", HasManagedLocations: true, MayCompareAndSet: true,
		ConstraintKinds: Release{Major: 4}.constraintKinds(), Limits: WidestLimits(),
	}
}
