package lifecycle

import (
	"context"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/storage"
	"terraform-provider-metastore/internal/writer"
)

// NewOfflineSession returns a session that can only plan. It makes no call and looks at no location,
// and holds what is new against the abilities and the limits of the given server.
func NewOfflineSession(assumed catalog.Server, listed engines.Listed) *Session {
	connect := func(context.Context) (*writer.Writer, error) { return nil, ErrUnresolved }
	s := NewSession(connect, Files{Store: storage.New(storage.Config{}), Unresolved: true})
	s.assumed = assumed
	s.ListEngines(listed)
	return s
}

// IsKnown reports whether the server's abilities and limits are. They can be where the server itself cannot be asked.
func (l LiveServer) IsKnown() bool { return l.Name != "" }

// withoutServer is what a plan goes by if it cannot ask a server.
func (s *Session) withoutServer() LiveServer {
	assumed := s.assumed
	assumed.Engines = s.engines
	return LiveServer{Server: assumed}
}
