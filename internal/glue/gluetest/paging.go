package gluetest

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
)

const (
	mostInPage           = 100
	mostPartitionsInPage = 1000
)

// A position is a name's place in a listing. Unverified: the order of Glue's listings, so this one is not that of the names.
type position struct {
	Hash uint32
	Name string
}

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.Hash, other.Hash), strings.Compare(p.Name, other.Name))
}

func (s *shelf) positions() []position {
	if s.order == nil {
		note := func(name string) { s.order = append(s.order, position{crc32.ChecksumIEEE([]byte(name)), name}) }
		for name := range s.nodes {
			note(name)
		}
		for name := range s.stale {
			note(name)
		}
		slices.SortFunc(s.order, position.compare)
		s.order = slices.Compact(s.order)
	}
	return s.order
}

// A token leads to the next page, also if objects have come and gone since the last.
type token struct {
	// Listing is what was asked for. A token is good for nothing else.
	Listing string
	Page    int
	After   position
}

func (c *call) token() (token, error) {
	first := token{Listing: fmt.Sprint(c.operation, only(c.request, "DatabaseName", "TableName", "Expression", "Pattern", "Segment"))}
	written, given := c.request["NextToken"].(string)
	if !given {
		return first, nil
	}
	var next token
	if text, err := base64.StdEncoding.DecodeString(written); err != nil || json.Unmarshal(text, &next) != nil || next.Listing != first.Listing {
		return token{}, refuse(Invalid, "Invalid continuation token.")
	}
	return next, nil
}

// page answers a listing under a member's name. show returns an object's form in it, or nil to leave the object out.
// As on AWS, what is left out still takes its room in the page, which can so be empty and yet not the last.
func (c *call) page(member string, from *shelf, show func(*node) Object) (Object, error) {
	at, err := c.token()
	if err != nil {
		return nil, err
	}
	rest := from.positions()
	start, present := slices.BinarySearchFunc(rest, at.After, position.compare)
	if present {
		start++
	}
	rest = rest[start:]
	hadMore := len(rest) > 0

	segment := objectAt(c.request, "Segment")
	segments, number := max(1, numberAt(segment, "TotalSegments")), numberAt(segment, "SegmentNumber")
	shown := []Object{}
	for room := c.pageSize(from.kind, at.Page); room > 0 && len(rest) > 0; rest = rest[1:] {
		at.After = rest[0]
		if int(at.After.Hash>>1)%segments != number {
			continue
		}
		if seen := c.see(from, at.After.Name); seen != nil {
			room--
			if form := show(seen); form != nil {
				shown = append(shown, form)
			}
		}
	}
	answer := Object{member: shown}
	if len(rest) > 0 || c.modes.ShortPages && hadMore {
		at.Page++
		text, err := json.Marshal(at)
		if err != nil {
			return nil, err
		}
		answer["NextToken"] = base64.StdEncoding.EncodeToString(text)
	}
	return answer, nil
}

func (c *call) pageSize(of kind, page int) int {
	most := mostInPage
	if of == partitions {
		most = mostPartitionsInPage
	}
	// Unverified: the size of a page without MaxResults.
	size := cmp.Or(numberAt(c.request, "MaxResults"), most/4)
	if c.modes.ShortPages {
		return min(size, page%4)
	}
	return size
}

var bareStar = regexp.MustCompile(`(^|[^.\\])\*`)

// namePattern reads a regular expression that a whole name must match. As in Hive, a star that follows no dot stands for any text.
func (c *call) namePattern(member string) (*regexp.Regexp, error) {
	written := cmp.Or(textAt(c.request, member), ".*")
	pattern, err := regexp.Compile("^(?:" + bareStar.ReplaceAllString(written, "$1.*") + ")$")
	if err != nil {
		return nil, refuse(Invalid, "Invalid %s: %v", member, err)
	}
	return pattern, nil
}

// attributesToGet returns a function that cuts an object down to the attributes that a listing asks for.
func (c *call) attributesToGet() (func(Object) Object, error) {
	asked := listAt[string](c.request, "AttributesToGet")
	if len(asked) == 0 {
		return func(whole Object) Object { return whole }, nil
	}
	if !slices.Contains(asked, "NAME") {
		return nil, refuse(Invalid, "AttributesToGet must include NAME.")
	}
	for i, attribute := range asked {
		asked[i] = map[string]string{"NAME": "Name", "TABLE_TYPE": "TableType", "TARGET_DATABASE": "TargetDatabase"}[attribute]
	}
	return func(whole Object) Object { return only(whole, asked...) }, nil
}
