package gluetest

import (
	"slices"
	"strings"
)

// Modes are lasting ways in which the stand-in is hard on the client under test. The zero Modes has none.
type Modes struct {
	// ThrottleEvery refuses every nth call of Glue, before it has any effect.
	ThrottleEvery int
	// StaleReads is how many of the reads that would show an object, after any client's write, show what was there before.
	// Writes always meet the object as it is.
	StaleReads int
	// ShortPages makes every listing begin and end with an empty page, and gives at most three objects in the others.
	ShortPages bool
	// KeysPerBatch is the most keys that BatchGetPartition takes up. It hands the rest back as UnprocessedKeys.
	KeysPerBatch int
	// IndexReads is how many calls of GetPartitionIndexes show an index from CreatePartitionIndex as CREATING.
	IndexReads int
	// Hidden names databases as "db" and tables as "db.table", in lower case. As under Lake Formation, listings
	// leave them out, and calls that name them are denied. DeleteDatabase deletes hidden tables all the same.
	Hidden []string
	// DeniesMissing answers for a missing database or table as for a hidden one, as Lake Formation may.
	DeniesMissing bool
	// LeavesPartitions gives a new table the partitions of a deleted one of its name, which Glue removes only later.
	LeavesPartitions bool
	// FailEntry returns the code with which one entry of a batch of writes fails, or "". It is given a partition's values,
	// or the name of a table, version or column. It must not call the stand-in.
	FailEntry func(operation string, values []string) (code string)
}

// SetModes replaces the modes.
func (s *Server) SetModes(modes Modes) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.modes, s.sinceThrottled = modes, 0
}

// A Call is one request of the client under test.
type Call struct {
	// Operation is the API's name, such as "UpdateTable".
	Operation string
	// Request has each number as a [encoding/json.Number].
	Request Object
}

// IsWrite reports whether the call is any but a read.
func (c Call) IsWrite() bool { return isWrite(c.Operation) }

func isWrite(operation string) bool {
	return !strings.HasPrefix(strings.TrimPrefix(operation, "Batch"), "Get")
}

// A Fault is what goes wrong with one call. The zero Fault is none.
type Fault struct {
	// Code is that of the error which takes the place of the answer.
	Code string
	// Lost breaks the connection in place of an answer.
	Lost bool
	// Applied lets the call take effect, despite Code or Lost.
	Applied bool
	// Ignored acknowledges a write and does nothing.
	Ignored bool
}

// err returns what takes the place of the answer, or nil.
func (f Fault) err() error {
	switch {
	case f.Lost:
		return errLost
	case f.Code == Throttled:
		return refuse(Throttled, "Rate exceeded")
	case f.Code != "":
		return refuse(f.Code, "The test has asked for this error.")
	}
	return nil
}

// FailNext gives a fault to each of the next calls of an operation. It panics if there is no such operation.
func (s *Server) FailNext(operation string, calls int, fault Fault) {
	if _, known := operations[operation]; !known {
		panic("the stand-in for Glue has no call " + operation)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queued[operation] = append(s.queued[operation], slices.Repeat([]Fault{fault}, calls)...)
}

// Intercept lets a function choose the fault of each call that has none from FailNext or the modes. Nil ends that.
// The function runs just before the call, and may act as another client. Concurrent calls run it concurrently.
func (s *Server) Intercept(choose func(Call) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = choose
}

// faultOf counts a call and chooses its fault.
func (s *Server) faultOf(call Call) Fault {
	fault, intercept := s.admit(call.Operation)
	if intercept != nil {
		return intercept(call)
	}
	return fault
}

// admit returns a fault, or else the function that is to choose one.
func (s *Server) admit(operation string) (Fault, func(Call) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts[operation]++
	if s.modes.ThrottleEvery > 0 && operation != getCallerIdentity {
		if s.sinceThrottled = (s.sinceThrottled + 1) % s.modes.ThrottleEvery; s.sinceThrottled == 0 {
			return Fault{Code: Throttled}, nil
		}
	}
	if queue := s.queued[operation]; len(queue) > 0 {
		s.queued[operation] = queue[1:]
		return queue[0], nil
	}
	return Fault{}, s.intercept
}
