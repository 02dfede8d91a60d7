package gluetest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
)

// A call is a request that fits its shape, with all that decides its answer. It runs under the server's lock.
type call struct {
	caller
	server    *Server
	operation string
	request   Object
	catalogID string
	now       int64
	// Another client has neither.
	modes  Modes
	policy policy
}

func (s *Server) answer(who caller, name string, body []byte) (Object, error) {
	var request Object
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if err := decoder.Decode(&request); err != nil {
		return nil, refuse("SerializationException", "The request is no JSON object: %v", err)
	}
	var fault Fault
	if who.isUnderTest() {
		fault = s.faultOf(Call{name, request})
	}
	failure := fault.err()
	if failure != nil && !fault.Applied || fault.Ignored {
		return Object{}, failure
	}
	answer, err := s.carryOut(who, name, request)
	if answer == nil {
		answer = Object{}
	}
	return answer, cmp.Or(failure, err)
}

func (s *Server) carryOut(who caller, name string, request Object) (Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	operation, known := operations[name]
	if !known {
		s.unknown = append(s.unknown, "the call "+name)
		return nil, refuse("UnknownOperationException", "The stand-in does not know the call %s.", name)
	}
	if _, wrong := operation.shape.read(request); wrong != nil {
		if wrong.rule == unknownMember {
			s.unknown = append(s.unknown, "the field "+name+wrong.path)
		}
		return nil, refuse(Validation, "1 validation error detected: Value at '%s' failed to satisfy constraint: Member must %s",
			strings.TrimPrefix(wrong.path, "."), wrong.rule)
	}
	c := &call{
		caller: who, server: s, operation: name, request: request,
		catalogID: cmp.Or(textAt(request, "CatalogId"), who.account()), now: s.clock().Add(s.advanced).Unix(),
	}
	if who.isUnderTest() {
		c.modes, c.policy = s.modes, s.policy
		if err := c.authorize(operation); err != nil {
			return nil, err
		}
	}
	return operation.handle(c)
}

// name returns a name in the request as Glue stores it.
func (c *call) name(member string) string { return nameAt(c.request, member) }

// entry makes one write of a batch, unless the modes fail it.
func (c *call) entry(values []string, write func() error) error {
	if c.modes.FailEntry != nil {
		if err := (Fault{Code: c.modes.FailEntry(c.operation, values)}).err(); err != nil {
			return err
		}
	}
	return write()
}
