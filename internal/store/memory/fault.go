package memory

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// A Call is one call of a store's method, or of a lock's.
type Call struct {
	// Method is the name in Go, such as "PutTable" or "Release".
	Method string
	// Key names the object or, for a listing, what holds the objects.
	Key catalog.Key
	// Names are those of the tables, partitions or constraints, in a call that has any.
	Names []string
	// Writes says that the call adds, puts or removes. A lock is no write.
	Writes bool
}

// String gives the method, the key and the names, such as "RemovePartitions sales.trips day=1".
func (c Call) String() string {
	return strings.TrimSpace(c.Method + " " + c.Key.String() + " " + strings.Join(c.Names, " "))
}

// A Fault is what goes wrong with one call. The zero Fault is none.
type Fault struct {
	// Before and After run around the call, and may use any client.
	Before, After func()
	// Undone keeps the call from taking effect. A read is answered all the same, unless Err is set.
	Undone bool
	// Err takes the place of the answer.
	Err error
	// Hidden names the tables that a call of Tables leaves out.
	Hidden []string
}

// The faults that need no argument.
var (
	// Refuse is a refusal of no particular class.
	Refuse = RefuseWith(refused("the server says no"))
	// LoseRequest fails a call that never arrived, though the caller cannot know that.
	LoseRequest = Fault{Undone: true, Err: store.ErrLost}
	// LoseAnswer fails a call that took effect.
	LoseAnswer = Fault{Err: store.ErrLost}
	// Unreachable fails a call that was certainly not sent.
	Unreachable = Fault{Undone: true, Err: store.Classify(errors.New("connection refused"), store.ErrUnreachable)}
	// Ignore acknowledges a write and does nothing.
	Ignore = Fault{Undone: true}
)

// RefuseWith answers with an error, such as [store.ErrConflict], and does nothing.
func RefuseWith(err error) Fault { return Fault{Undone: true, Err: err} }

// Meanwhile runs another client's action just before a call.
func Meanwhile(action func()) Fault { return Fault{Before: action} }

// Hide leaves tables out of a call of Tables, as a server does with those that the user may not see.
func Hide(names ...string) Fault { return Fault{Hidden: names} }

// Inject gives this client's next calls of a method one fault each. It panics if there is no such method.
func (s *Store) Inject(method string, faults ...Fault) {
	_, ofStore := reflect.TypeFor[*Store]().MethodByName(method)
	_, ofLock := reflect.TypeFor[store.Lock]().MethodByName(method)
	if !ofStore && !ofLock {
		panic(fmt.Sprintf("a store has no method %q", method))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.injected == nil {
		s.injected = map[string][]Fault{}
	}
	s.injected[method] = append(s.injected[method], faults...)
}

// Hook chooses the fault of each of this client's calls that has no injected one. Nil ends that.
// Concurrent calls run the hook concurrently.
func (s *Store) Hook(hook func(Call) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hook = hook
}

// PendingFaults counts the injected faults that no call has met yet.
func (s *Store) PendingFaults() (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, faults := range s.injected {
		count += len(faults)
	}
	return count
}

// Calls lists this client's calls in order, whatever became of them.
func (s *Store) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Writes lists those of the calls that write, each as text.
func (s *Store) Writes() (writes []string) {
	for _, call := range s.Calls() {
		if call.Writes {
			writes = append(writes, call.String())
		}
	}
	return writes
}

// ForgetCalls empties the list of calls.
func (s *Store) ForgetCalls() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = nil
}

// record lists a call and returns its fault.
func (s *Store) record(call Call) Fault {
	call.Names = slices.Clone(call.Names)
	s.mu.Lock()
	s.calls = append(s.calls, call)
	hook := s.hook
	if waiting := s.injected[call.Method]; len(waiting) > 0 {
		s.injected[call.Method] = waiting[1:]
		hook = func(Call) Fault { return waiting[0] }
	}
	s.mu.Unlock()
	if hook == nil {
		return Fault{}
	}
	return hook(call)
}

// carry takes a call to the server and its answer back, with whatever fault it has.
func (s *Store) carry(ctx context.Context, call Call, serve func(Fault) error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	fault := s.record(call)
	if fault.Before != nil {
		fault.Before()
	}
	err := serve(fault)
	if fault.After != nil {
		fault.After()
	}
	if fault.Err != nil {
		return fault.Err
	}
	return err
}

// change carries a call that has an effect, which it makes under the server's mutex.
func (s *Store) change(ctx context.Context, call Call, effect func() error) error {
	return s.carry(ctx, call, func(fault Fault) error {
		if fault.Undone {
			return nil
		}
		s.server.mu.Lock()
		defer s.server.mu.Unlock()
		return effect()
	})
}

func (s *Store) write(ctx context.Context, call Call, effect func() error) error {
	call.Writes = true
	return s.change(ctx, call, effect)
}

func read[T any](ctx context.Context, s *Store, call Call, answer func() (T, error)) (T, error) {
	return readWithFault(ctx, s, call, func(Fault) (T, error) { return answer() })
}

func readWithFault[T any](ctx context.Context, s *Store, call Call, answer func(Fault) (T, error)) (T, error) {
	var value, nothing T
	err := s.carry(ctx, call, func(fault Fault) (err error) {
		s.server.mu.Lock()
		defer s.server.mu.Unlock()
		value, err = answer(fault)
		return err
	})
	if err != nil {
		return nothing, err
	}
	return value, nil
}
