// Package emrtest is a stand-in for the API of EMR on EKS, since no emulator has job templates.
// It follows AWS's documented limits, errors, paging and quotas, and shares no code with package
// emr, so that it can catch that package's mistakes. It has not been compared with live AWS.
package emrtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"golang.org/x/time/rate"
)

const (
	// Second is how long a second of AWS's quotas lasts here.
	Second = 20 * time.Millisecond
	// Region is the one that Config uses. The stand-in keeps every region apart.
	Region = "eu-west-1"
	// Account owns everything in the stand-in.
	Account = "111122223333"

	pageSize = 7
)

// Object is a JSON object, as the API sends and receives it.
type Object = map[string]any

// Faults are the ways in which the stand-in can misbehave.
type Faults struct {
	// Lag is how many reads miss a template after its creation, and still find it after its deletion.
	Lag int
	// LostAnswers is how many of the next creations take effect but are never answered.
	LostAnswers int
	// DecryptionError is given in place of the data of every template that has a KMS key.
	DecryptionError string
	// Alter changes a template before it is stored.
	Alter func(template Object)
	// RunStates are those that each new run goes through, one for every read. The default ends in COMPLETED.
	// Each FAILED before the last state is a driver that the retry policy starts again.
	RunStates []string
	// Denied is an operation that the caller has no permission for.
	Denied string
	// Second overrides the constant, to make the quota tighter than a client expects.
	Second time.Duration
}

// Server is the stand-in.
type Server struct {
	URL string

	mu        sync.Mutex
	faults    Faults
	quotas    map[string]*rate.Limiter
	calls     map[string]int
	throttled int
	lastID    int
	templates []*template
	clusters  []Cluster
	runs      []*Run
}

// New starts a stand-in on a loopback port, until the test ends.
func New(t testing.TB) *Server {
	s := &Server{quotas: map[string]*rate.Limiter{}, calls: map[string]int{}}
	mux := http.NewServeMux()
	for _, r := range []route{
		{"POST /jobtemplates", "CreateJobTemplate", 25, 1, s.createTemplate},
		{"GET /jobtemplates", "ListJobTemplates", 25, 1, s.listTemplates},
		{"GET /jobtemplates/{id}", "DescribeJobTemplate", 25, 1, s.describeTemplate},
		{"DELETE /jobtemplates/{id}", "DeleteJobTemplate", 25, 1, s.deleteTemplate},
		{"GET /virtualclusters", "ListVirtualClusters", 100, 5, s.listClusters},
		{"GET /virtualclusters/{cluster}", "DescribeVirtualCluster", 100, 5, s.describeCluster},
		{"POST /virtualclusters/{cluster}/jobruns", "StartJobRun", 25, 1, s.startRun},
		{"GET /virtualclusters/{cluster}/jobruns/{id}", "DescribeJobRun", 100, 20, s.describeRun},
		{"DELETE /virtualclusters/{cluster}/jobruns/{id}", "CancelJobRun", 25, 1, s.cancelRun},
	} {
		mux.HandleFunc(r.pattern, func(w http.ResponseWriter, req *http.Request) { s.serve(w, req, r) })
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, req *http.Request) {
		t.Errorf("unexpected call to AWS: %s %s", req.Method, req.URL.Path)
		http.NotFound(w, req)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Config returns an SDK configuration that reaches only the stand-in.
func (s *Server) Config() aws.Config {
	return aws.Config{
		Region:           Region,
		BaseEndpoint:     &s.URL,
		Credentials:      credentials.NewStaticCredentialsProvider("test", "test", ""),
		RetryMaxAttempts: 26,
	}
}

// SetFaults replaces the faults.
func (s *Server) SetFaults(faults Faults) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = faults
}

// Calls returns how many calls of the operation got past the quota.
func (s *Server) Calls(operation string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls[operation]
}

// Throttled returns how many calls were refused for exceeding a quota.
func (s *Server) Throttled() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.throttled
}

type route struct {
	pattern, operation string
	burst, perSecond   int
	handle             func(call) (Object, *apiError)
}

type call struct {
	*http.Request
	region string
	body   Object
}

type apiError struct {
	code, message string
}

func invalid(format string, args ...any) *apiError {
	return &apiError{"ValidationException", fmt.Sprintf(format, args...)}
}

func notFound(format string, args ...any) *apiError {
	return &apiError{"ResourceNotFoundException", fmt.Sprintf(format, args...)}
}

var credentialScope = regexp.MustCompile(`^AWS4-HMAC-SHA256 Credential=[^/]+/\d{8}/([^/]+)/emr-containers/aws4_request`)

func (s *Server) serve(w http.ResponseWriter, req *http.Request, r route) {
	answer, failure := s.answer(req, r)
	w.Header().Set("Content-Type", "application/json")
	if failure != nil {
		// This API gives 400 for everything, a missing resource included.
		w.Header().Set("X-Amzn-Errortype", failure.code)
		w.WriteHeader(http.StatusBadRequest)
		answer = Object{"message": failure.message}
	}
	_ = json.NewEncoder(w).Encode(answer) // fails only if the client has left
}

func (s *Server) answer(req *http.Request, r route) (Object, *apiError) {
	scope := credentialScope.FindStringSubmatch(req.Header.Get("Authorization"))
	if scope == nil {
		return nil, &apiError{"MissingAuthenticationTokenException", "Missing Authentication Token"}
	}
	c := call{Request: req, region: scope[1]}
	if req.Method == http.MethodPost {
		if err := json.NewDecoder(req.Body).Decode(&c.body); err != nil {
			return nil, invalid("Unreadable request: %s", err)
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.admit(c.region+" "+r.operation, r.burst, r.perSecond) || !s.admit(c.region, 200, 20) {
		s.throttled++
		return nil, &apiError{"RequestThrottledException", "Rate exceeded"}
	}
	s.calls[r.operation]++
	if r.operation == s.faults.Denied {
		return nil, &apiError{"AccessDeniedException", "Not authorized to perform emr-containers:" + r.operation}
	}
	return r.handle(c)
}

func (s *Server) admit(bucket string, burst, perSecond int) bool {
	if s.quotas[bucket] == nil {
		s.quotas[bucket] = rate.NewLimiter(rate.Every(max(s.faults.Second, Second)/time.Duration(perSecond)), burst)
	}
	return s.quotas[bucket].Allow()
}

func (s *Server) newID() string {
	s.lastID++
	return fmt.Sprintf("t%024d", s.lastID)
}

// page answers a list call with the page that its token asks for.
func page(c call, key string, all []Object) (Object, *apiError) {
	start := 0
	if token := c.URL.Query().Get("nextToken"); token != "" {
		var err error
		start, err = strconv.Atoi(token)
		if err != nil || start < 0 {
			return nil, invalid("Invalid nextToken")
		}
	}
	start, end := min(start, len(all)), min(start+pageSize, len(all))
	answer := Object{key: all[start:end]}
	if end < len(all) {
		answer["nextToken"] = strconv.Itoa(end)
	}
	return answer, nil
}
