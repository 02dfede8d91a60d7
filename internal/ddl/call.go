package ddl

import (
	"slices"
	"strings"
)

// acceptsProcedure reads a CALL up to its arguments, if it is of this procedure. It takes any catalog, and returns its name or "".
func (s *scanner) acceptsProcedure(name string) (inCatalog string, accepted bool) {
	start := s.peek().start
	if !s.accept("CALL") {
		return "", false
	}
	var parts []string
	for more := true; more; more = s.accept(".") {
		parts = append(parts, strings.ToLower(strings.Trim(s.next().text, "\"`")))
	}
	if parts[len(parts)-1] != name {
		s.pos = start
		return "", false
	}
	if len(parts) > 2 {
		inCatalog = parts[0]
	}
	return inCatalog, true
}

// An argument of a procedure has no parameter if it is given by its position.
type argument struct {
	parameter, value string
	at               place
}

func (s *scanner) arguments() (arguments []argument) {
	s.list(func() {
		given := argument{at: s.here()}
		if kind := s.peek().kind; kind == quotedName || kind == word && !s.sees("TRUE", "FALSE") {
			given.parameter = s.name("a parameter's name")
			s.expect("= >")
		}
		s.refusePlaceholder(s.peek())
		given.value = s.constant("the argument")
		arguments = append(arguments, given)
	})
	return arguments
}

// bind returns the values of a procedure's arguments by their parameters.
func (s *scanner) bind(procedure string, parameters []string, arguments []argument) map[string]string {
	values := map[string]string{}
	for i, given := range arguments {
		if given.parameter == "" {
			given.parameter = parameters[min(i, len(parameters)-1)]
		}
		if _, repeated := values[given.parameter]; repeated || !slices.Contains(parameters, given.parameter) {
			s.failIn(given.at, "%s takes %s, each once", procedure, strings.Join(parameters, ", "))
		}
		values[given.parameter] = given.value
	}
	return values
}
