// Package gluetest is a strict stand-in for the Glue Data Catalog, since moto accepts stale versions and does not page.
// It follows AWS's API model and guides, and what others have reported from AWS. It shares no code with package glue,
// so that it can catch that package's mistakes. It has not been compared with live AWS.
//
// Where AWS's behaviour is not known, the stand-in takes the side that is harder on a client, and a comment there
// begins with "Unverified".
package gluetest

import (
	"encoding/json"
	"maps"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
)

const (
	// Region is the one that Config uses. The stand-in keeps every region apart.
	Region = "us-east-1"
	// Account is that of every caller, unless its access key is itself an account's twelve digits.
	Account = "111122223333"

	// Key is an access key of the client under test, as is any key but OtherKey. Any secret goes with it.
	Key = "test"
	// OtherKey is the access key of another client, which meets no mode, fault or policy, and is not counted.
	OtherKey = "other"
)

// Object is a JSON object, as the API sends and receives it.
type Object = map[string]any

// Server is the stand-in. It is safe for concurrent use.
type Server struct {
	mu       sync.Mutex
	listener *httptest.Server
	clock    func() time.Time
	advanced time.Duration
	catalogs map[catalogKey]*node
	shared   map[string]bool

	modes     Modes
	policy    policy
	intercept func(Call) Fault
	queued    map[string][]Fault
	// sinceThrottled counts the calls since the last one that Modes.ThrottleEvery refused.
	sinceThrottled int

	counts  map[string]int
	unknown []string
}

type catalogKey struct{ region, account string }

// New returns an empty stand-in. It opens no socket until URL is called.
func New() *Server {
	return &Server{
		clock: time.Now, catalogs: map[catalogKey]*node{}, shared: map[string]bool{},
		queued: map[string][]Fault{}, counts: map[string]int{},
	}
}

// Start returns a stand-in that lasts until the test ends. The test fails if it makes a call, or sends a field,
// that the stand-in does not know.
func Start(t testing.TB) *Server {
	s := New()
	t.Cleanup(func() {
		s.Close()
		for _, what := range s.Unknown() {
			t.Errorf("the stand-in for Glue does not know %s", what)
		}
	})
	return s
}

// URL returns the endpoint of both Glue and STS. The first call opens a loopback port.
func (s *Server) URL() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listener == nil {
		s.listener = httptest.NewServer(s)
	}
	return s.listener.URL
}

// Close closes the port, if there is one.
func (s *Server) Close() {
	s.mu.Lock()
	listener := s.listener
	s.mu.Unlock()
	if listener != nil {
		listener.Close()
	}
}

// Config returns an SDK configuration for the client under test, which reaches the stand-in without a socket.
func (s *Server) Config() aws.Config { return s.config(Key) }

// OtherConfig is Config for another client.
func (s *Server) OtherConfig() aws.Config { return s.config(OtherKey) }

func (s *Server) config(key string) aws.Config {
	return aws.Config{
		Region: Region,
		// Nothing can listen on this port, so a client that drops the HTTPClient reaches nothing.
		BaseEndpoint: aws.String("http://127.0.0.1:0"),
		HTTPClient:   inProcess{s},
		Credentials:  credentials.NewStaticCredentialsProvider(key, "secret", ""),
	}
}

// Do makes a call as another client. A refusal is an [*Error].
func (s *Server) Do(operation string, request Object) (Object, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	answer, err := s.answer(caller{OtherKey, Region}, operation, body)
	if err != nil {
		return nil, err
	}
	// The answer shares its parts with what is stored.
	if body, err = json.Marshal(answer); err != nil {
		return nil, err
	}
	var copied Object
	err = json.Unmarshal(body, &copied)
	return copied, err
}

// Share lets every caller name an account's catalog as CatalogId.
func (s *Server) Share(account string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shared[account] = true
}

// SetClock replaces the clock, which at first is the machine's. The function must not call the stand-in.
func (s *Server) SetClock(now func() time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clock, s.advanced = now, 0
}

// Advance sets the clock forward.
func (s *Server) Advance(by time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.advanced += by
}

// Checkpoint returns a function that puts the objects back as they are now, and takes back later calls of Advance.
// That function can be called again and again. No read is stale after it.
func (s *Server) Checkpoint() (restore func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	advanced, catalogs := s.advanced, copyNodes(s.catalogs)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.advanced, s.catalogs = advanced, copyNodes(catalogs)
	}
}

// Counts returns how often the client under test has made each call, whatever came of it.
func (s *Server) Counts() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.counts)
}

// Calls sums the Counts of the given operations, or of all if none is given.
func (s *Server) Calls(operations ...string) int {
	return s.sum(func(operation string) bool { return len(operations) == 0 || slices.Contains(operations, operation) })
}

// Writes sums the Counts of the operations that are no reads.
func (s *Server) Writes() int { return s.sum(isWrite) }

func (s *Server) sum(includes func(operation string) bool) (total int) {
	for operation, count := range s.Counts() {
		if includes(operation) {
			total += count
		}
	}
	return total
}

// ResetCounts sets all Counts to zero.
func (s *Server) ResetCounts() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.counts)
}

// Unknown lists the calls and fields that any client has sent, and that were refused because the stand-in lacks them.
func (s *Server) Unknown() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(s.unknown)))
}
