package gluetest

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"syscall"
)

// The one call of STS that the stand-in answers.
const getCallerIdentity = "GetCallerIdentity"

var (
	// The signature itself is not checked.
	credentialScope = regexp.MustCompile(`^AWS4-HMAC-SHA256 Credential=([^/]+)/\d{8}/([^/]+)/(glue|sts)/aws4_request`)
	accountID       = regexp.MustCompile(`^\d{12}$`)
)

// A caller is who signed a request, and for which region.
type caller struct{ key, region string }

func (c caller) isUnderTest() bool { return c.key != OtherKey }

func (c caller) account() string {
	if accountID.MatchString(c.key) {
		return c.key
	}
	return Account
}

func (c caller) arn() string { return "arn:aws:iam::" + c.account() + ":user/" + c.key }

// ServeHTTP speaks Glue's JSON protocol, and STS's query protocol.
func (s *Server) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	if s.serve(w, req) != nil {
		panic(http.ErrAbortHandler) // This closes the connection.
	}
}

// inProcess is an HTTP client that hands each request straight to the stand-in.
type inProcess struct{ server *Server }

func (p inProcess) Do(req *http.Request) (*http.Response, error) {
	if err := req.Context().Err(); err != nil {
		return nil, err
	}
	recorder := httptest.NewRecorder()
	if p.server.serve(recorder, req) != nil {
		return nil, &net.OpError{Op: "read", Net: "tcp", Err: syscall.ECONNRESET}
	}
	return recorder.Result(), nil
}

// serve fails if the request is to go unanswered.
func (s *Server) serve(w http.ResponseWriter, req *http.Request) error {
	scope := credentialScope.FindStringSubmatch(req.Header.Get("Authorization"))
	if scope == nil || req.Method != http.MethodPost {
		return writeJSON(w, nil, refuse("MissingAuthenticationTokenException", "Missing Authentication Token"))
	}
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return err
	}
	who := caller{key: scope[1], region: scope[2]}
	if scope[3] == "sts" {
		form, _ := url.ParseQuery(string(body)) // What does not parse names no call that is known.
		_, err := s.answer(who, form.Get("Action"), []byte("{}"))
		return writeIdentity(w, who, err)
	}
	answer, err := s.answer(who, strings.TrimPrefix(req.Header.Get("X-Amz-Target"), "AWSGlue."), body)
	return writeJSON(w, answer, err)
}

func writeJSON(w http.ResponseWriter, answer Object, err error) error {
	if errors.Is(err, errLost) {
		return err
	}
	w.Header().Set("Content-Type", "application/x-amz-json-1.1")
	if err != nil {
		refusal := refusalIn(err)
		w.WriteHeader(statusOf(refusal))
		answer = Object{"__type": refusal.Code, "Message": refusal.Message}
	}
	return json.NewEncoder(w).Encode(answer)
}

func writeIdentity(w http.ResponseWriter, who caller, err error) error {
	if errors.Is(err, errLost) {
		return err
	}
	w.Header().Set("Content-Type", "text/xml")
	if err != nil {
		refusal := refusalIn(err)
		w.WriteHeader(statusOf(refusal))
		_, err = fmt.Fprintf(w, "<ErrorResponse><Error><Code>%s</Code><Message>%s</Message></Error></ErrorResponse>",
			refusal.Code, html.EscapeString(refusal.Message))
		return err
	}
	_, err = fmt.Fprintf(w, "<GetCallerIdentityResponse><GetCallerIdentityResult><Account>%s</Account><Arn>%s</Arn>"+
		"<UserId>AIDASTANDIN</UserId></GetCallerIdentityResult></GetCallerIdentityResponse>", who.account(), html.EscapeString(who.arn()))
	return err
}

// Glue gives 400 for every refusal, a missing object and throttling included.
func statusOf(refusal *Error) int {
	if refusal.Code == Internal {
		return http.StatusInternalServerError
	}
	return http.StatusBadRequest
}
