package testenv

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// A conversation is with a program that answers each line of JSON on its input with one of its own, which has rows or an error.
type conversation struct {
	dir     string
	process *Process

	mu       sync.Mutex
	requests *json.Encoder
	answers  *json.Decoder
}

func (c *conversation) start(cmd *exec.Cmd) error {
	input, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	c.requests, c.answers = json.NewEncoder(input), json.NewDecoder(output)
	c.process, err = StartProcess(cmd, filepath.Join(c.dir, "errors.log"))
	return err
}

// ask kills the program if ctx ends before the answer comes.
func ask[R any](ctx context.Context, c *conversation, request any) ([]R, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, c.process.Kill)()

	var answer struct {
		Rows  []R
		Error string
	}
	if err := errors.Join(c.requests.Encode(request), c.answers.Decode(&answer)); err != nil {
		return nil, c.process.failure(fmt.Errorf("did not answer: %w", err))
	}
	if answer.Error != "" {
		return nil, StatementError(answer.Error)
	}
	return answer.Rows, nil
}

// Stop ends the program and removes its files.
func (c *conversation) Stop() {
	if c.process != nil {
		c.process.Kill()
	}
	_ = os.RemoveAll(c.dir)
}
