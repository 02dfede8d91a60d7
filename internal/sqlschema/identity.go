package sqlschema

import (
	"context"
	"fmt"
	"slices"
)

// An Identity tells a database from others of the same name, without anything being written to it.
// No one fact can: servers are replaced behind an address, addresses change in front of a server,
// and a copy keeps what is inside. A fact that cannot be had is empty.
//
// Terraform's state stores this as JSON, so the field names are fixed.
type Identity struct {
	Engine Engine `json:"engine"`
	Name   string `json:"name"`
	// Endpoint is where the provider found the database.
	Endpoint string `json:"endpoint"`
	// Resource is [Database.ResourceID].
	Resource string `json:"resource,omitempty"`
	// Server names the data directory: PostgreSQL's system identifier, which its standbys share, or
	// MySQL's server_uuid. MariaDB has none.
	Server string `json:"server,omitempty"`
	// Process tells a running server from a copy of its files.
	Process string `json:"process,omitempty"`
	// Marks go with the data to a replica or to a new major version, and differ between schemas that were made apart.
	Marks []string `json:"marks,omitempty"`
}

// String names the database for people.
func (i Identity) String() string {
	text := fmt.Sprintf("%q at %s", i.Name, i.Endpoint)
	if i.Resource != "" {
		text += ", RDS resource " + i.Resource
	}
	if i.Server != "" {
		text += ", server " + i.Server
	}
	return text
}

// A Likeness is how a database relates to the one that was recorded.
type Likeness int

const (
	// Same includes a failover behind the same address, and a proxy before the same server.
	Same Likeness = iota
	// SameOrCopy has the same data, in another process at another address. That describes both a
	// promoted standby and a restored snapshot.
	SameOrCopy
	// Other is another database.
	Other
)

// Likeness compares a database with the recorded one. If none was recorded, any is the same.
func (i Identity) Likeness(recorded *Identity) Likeness {
	if recorded == nil {
		return Same
	}
	agree := func(a, b string) bool { return a != "" && a == b }
	conflict := func(a, b string) bool { return a != "" && b != "" && a != b }
	sameEndpoint, sameProcess := i.Endpoint == recorded.Endpoint, agree(i.Process, recorded.Process)
	sameResource, sameServer := agree(i.Resource, recorded.Resource), agree(i.Server, recorded.Server)
	sameData := sameResource || slices.ContainsFunc(i.Marks, func(mark string) bool { return slices.Contains(recorded.Marks, mark) })
	otherData := !sameData && len(i.Marks) > 0 && len(recorded.Marks) > 0

	switch {
	case i.Engine != recorded.Engine, i.Name != recorded.Name, conflict(i.Resource, recorded.Resource):
		return Other
	case conflict(i.Server, recorded.Server) && (!sameEndpoint || !sameData):
		return Other
	case otherData && (sameEndpoint && (sameServer || sameProcess) || sameServer && sameProcess):
		return Same // it was made again, or loaded from a dump, where it was
	case otherData:
		return Other
	case sameEndpoint, sameProcess, sameResource:
		return Same
	}
	return SameOrCopy
}

// identify completes what the server says of itself with what the settings and the tables say.
func (s *session) identify(ctx context.Context, found *inspection) (Identity, error) {
	identity, err := s.dialect.identify(ctx, s, found.server)
	if err != nil {
		return Identity{}, fmt.Errorf("identifying %s: %w", s.db, err)
	}
	identity.Engine, identity.Resource, identity.Marks = s.db.Engine, s.db.ResourceID, found.marks
	identity.Endpoint = s.db.address()
	if s.db.TunnelAddress != "" && s.db.TLSMode != "" && s.db.TLSMode != VerifyFull { // nothing proves where it leads
		identity.Endpoint += " through " + s.db.TunnelAddress
	}
	return identity, nil
}

// OtherDatabaseError refuses to take one database, as described for people, for another.
func OtherDatabaseError(recorded, found string) *RefusalError {
	return &RefusalError{Summary: "This is another database", Detail: fmt.Sprintf(
		"The provider's sql settings lead to a database that the state was not made for, so nothing was changed.\n\n"+
			"  Recorded: %s\n  Found:    %s\n\nCheck those settings, the METASTORE_SQL_ variables, the AWS profile and the workspace. "+
			"If the move is meant, as to a restored snapshot, remove the resource from the state with `terraform state rm`, "+
			"and apply with the version that the database holds. That apply adopts the schema and changes nothing.", recorded, found)}
}

// refuseIdentity is strict, since a refresh has just recorded the database unless this is a saved plan's apply.
func refuseIdentity(found Identity, recorded *Identity) *RefusalError {
	switch found.Likeness(recorded) {
	case Other:
		return OtherDatabaseError(recorded.String(), found.String())
	case SameOrCopy:
		return &RefusalError{Summary: "The database has moved since it was last read", Detail: fmt.Sprintf(
			"The database was at %s, and now another server process answers at %s. "+
				"The new server may be a standby after a failover, or a copy such as a restored snapshot, so nothing was changed. "+
				"If this is the database that you mean, make a new plan, with a refresh.",
			recorded.Endpoint, found.Endpoint)}
	}
	return nil
}
