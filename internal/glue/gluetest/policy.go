package gluetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A policy is the statements of the IAM policies of the client under test. Nil allows everything.
type policy []statement

type statement struct {
	Sid, Effect      string
	Action, Resource oneOrMore[string]

	actions, resources *regexp.Regexp
}

// oneOrMore is a list that IAM also takes as its only element.
type oneOrMore[T any] []T

func (l *oneOrMore[T]) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = fmt.Appendf(nil, "[%s]", text)
	}
	return decodeStrictly(string(text), (*[]T)(l))
}

func decodeStrictly(text string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// SetPolicy confines the client under test to what these IAM policies allow, by action and by resource.
// With none it may do anything again. A policy with a Condition, a NotAction or the like is an error.
func (s *Server) SetPolicy(documents ...string) error {
	var all policy
	for _, text := range documents {
		var document struct {
			Version   string
			Statement oneOrMore[statement]
		}
		if err := decodeStrictly(text, &document); err != nil {
			return fmt.Errorf("reading a policy: %w", err)
		}
		if len(document.Statement) == 0 {
			return fmt.Errorf("the policy %s has no statement", text)
		}
		for _, s := range document.Statement {
			if s.Effect != "Allow" && s.Effect != "Deny" || len(s.Action) == 0 || len(s.Resource) == 0 {
				return fmt.Errorf("a statement of the policy %s lacks its Effect, Action or Resource", text)
			}
			s.actions, s.resources = wildcards("(?i)", s.Action), wildcards("", s.Resource)
			all = append(all, s)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.policy = all
	return nil
}

func wildcards(flags string, patterns []string) *regexp.Regexp {
	var alternatives []string
	for _, pattern := range patterns {
		alternatives = append(alternatives, strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern)))
	}
	return regexp.MustCompile(flags + "^(?:" + strings.Join(alternatives, "|") + ")$")
}

func (p policy) allows(action, arn string) bool {
	allowed := p == nil
	for _, s := range p {
		if s.actions.MatchString("glue:"+action) && s.resources.MatchString(arn) {
			if s.Effect == "Deny" {
				return false
			}
			allowed = true
		}
	}
	return allowed
}

func (c *call) arnOf(resource string) string {
	return "arn:aws:glue:" + c.region + ":" + c.catalogID + ":" + resource
}

func (c *call) authorize(o operation) error {
	if c.catalogID != c.account() && !c.server.shared[c.catalogID] {
		return c.notAuthorized(c.operation, c.arnOf("catalog"))
	}
	if c.policy == nil || c.operation == getCallerIdentity {
		return nil
	}
	for _, action := range []string{c.operation, cmp.Or(o.alsoNeeds, c.operation)} {
		for _, arn := range c.resources() {
			if !c.policy.allows(action, arn) {
				return c.notAuthorized(action, arn)
			}
		}
	}
	return nil
}

func (c *call) notAuthorized(action, arn string) error {
	return refuse(Denied, "User: %s is not authorized to perform: glue:%s on resource: %s", c.arn(), action, arn)
}

// mayList reports whether the policy lets a listing show an object. One that it does not is left out in silence.
func (c *call) mayList(resource string) bool {
	return c.policy == nil || c.policy.allows(c.operation, c.arnOf(resource))
}

// resources returns the ARNs on which the caller needs the action: the object's, and those of all that holds it.
func (c *call) resources() []string {
	if arn := textAt(c.request, "ResourceArn"); arn != "" {
		return []string{arn}
	}
	arns := []string{c.arnOf("catalog")}
	database := c.name("DatabaseName")
	tableNames := slices.Concat(listAt[string](c.request, "TablesToDelete"), []string{c.name("TableName"), nameAt(objectAt(c.request, "TableInput"), "Name")})
	function := cmp.Or(c.name("FunctionName"), nameAt(objectAt(c.request, "FunctionInput"), "FunctionName"))
	if database == "" {
		database = cmp.Or(c.name("Name"), nameAt(objectAt(c.request, "DatabaseInput"), "Name"))
	} else {
		tableNames = append(tableNames, c.name("Name"))
	}
	if c.operation == "DeleteDatabase" { // It deletes what the database holds, too.
		tableNames, function = []string{"*"}, "*"
	}
	if database != "" {
		arns = append(arns, c.arnOf("database/"+database))
	}
	for _, name := range tableNames {
		if name != "" {
			arns = append(arns, c.arnOf("table/"+database+"/"+strings.ToLower(name)))
		}
	}
	if function != "" {
		arns = append(arns, c.arnOf("userDefinedFunction/"+database+"/"+function))
	}
	return arns
}
