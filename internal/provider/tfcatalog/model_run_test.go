package tfcatalog_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// A modelRun is one sequence of steps, in a database and a workspace of its own.
type modelRun struct {
	w      *providertest.Workspace
	other  *otherClient
	config modelConfig
	// listed has the partitions that the configuration has ever listed, by address.
	listed map[string]map[string]bool
	// disturbed is set once another client, or an edit that is not safe, has had an effect.
	disturbed bool
	log       strings.Builder
}

// The ways in which a step may end.
const (
	applied = "applied"
	refused = "refused by the plan"
	stale   = "stale, and said so"
	// A plan cannot judge what it does not know, nor what Terraform shows it later: see judgeLeftovers.
	stoppedAtUnknown = "stopped at a value that the plan did not know"
	stoppedAsWarned  = "stopped where the plan had warned"
)

var (
	brokenProtocol = regexp.MustCompile(`bug in the provider|Provider produced|panic|Cannot (read|create|update|drop|change|add|sync|compare)`)
	saysStale      = regexp.MustCompile(`The plan is stale|The plan no longer holds|Table has partitions`)
	warnsOfStop    = regexp.MustCompile(`the apply will stop here|No such table`)
)

func startModelRun(t *testing.T, hive *testenv.Hive) *modelRun {
	l := providertest.NewLake(t, hive)
	l.CreateDatabase()
	s := &modelRun{other: &otherClient{Lake: l}, config: startingConfig(), listed: map[string]map[string]bool{}}
	s.w = providertest.NewWorkspace(t, providertest.Factories)
	l.Plant("a/d=4")
	s.write(s.config)
	s.w.Succeeds("apply -auto-approve")
	s.other.count()
	s.noteListed(s.config)
	return s
}

func (s *modelRun) terraform(command string) (output []byte, ok bool) {
	output, err := s.w.Command(command).CombinedOutput()
	return output, err == nil
}

func (s *modelRun) noteListed(c modelConfig) {
	for _, p := range c.partitions {
		if s.listed[p.address] == nil {
			s.listed[p.address] = map[string]bool{}
		}
		for _, day := range p.days {
			s.listed[p.address][fmt.Sprint("d=", day)] = true
		}
	}
}

// take plans and applies one step. It returns how that ended, and an error if a promise was broken.
func (s *modelRun) take(step modelStep) (string, error) {
	next := s.config.clone()
	next.unknown = ""
	edit := modelEdits[step.edit]
	options := fmt.Sprintf(" -parallelism=%d", step.parallelism)
	arguments := edit.make(s, &next, step.choice)
	if step.unknown {
		next.makeUnknown(step.otherChoice)
	}
	if s.interfere(step, beforePlan) || edit.usesOtherClient {
		s.other.count()
	}
	s.write(next)
	fmt.Fprintf(&s.log, "\n# %v\n%v\n%s", step, next, next.lake.script())

	atPlan, state := s.other.seen, readModelState(s.w)
	planOutput, ok := s.terraform("plan -json -out=saved" + options + " " + arguments)
	switch {
	case brokenProtocol.Match(planOutput):
		return "", fmt.Errorf("the plan broke:\n%s", planOutput)
	case !ok && edit.safe && !s.disturbed:
		return "", fmt.Errorf("a safe edit was refused:\n%s", planOutput)
	case !ok && !maps.Equal(atPlan, s.other.count()):
		return "", errors.New("a refused plan changed the server")
	case !ok:
		return refused, nil
	}
	goal := next
	if arguments == "-destroy" {
		goal = modelConfig{serial: next.serial}
	}
	doomed := s.shownAsDropped(planOutput, state, goal, atPlan)
	sweptBySyncs(doomed, state, goal, atPlan)
	s.noteListed(next)

	atApply := atPlan
	if s.interfere(step, beforeApply) {
		atApply = s.other.count()
	}
	applyOutput, ok := s.terraform("apply" + options + " saved")
	fmt.Fprintf(&s.log, "%s\n", applyOutput)
	if err := checkNothingLost(atApply, s.other.count(), doomed, next); err != nil {
		return "", err
	}
	s.config, s.disturbed = goal, s.disturbed || !ok || !edit.safe
	if ok {
		s.config.once, s.config.lake.forget = nil, nil
		return applied, s.checkNextPlan(arguments, planOutput, atApply, !maps.Equal(atPlan, atApply))
	}
	return judgeFailedApply(step, planOutput, applyOutput, !maps.Equal(atPlan, atApply))
}

func (s *modelRun) interfere(step modelStep, now moment) bool {
	if step.interferes != now {
		return false
	}
	s.disturbed = true
	n := step.otherChoice
	pick(interferences, n[0]).act(s.other, *pick([]string{"a", "b", "c", "d", "x"}, n[1]), fmt.Sprint(1+n[2]%4))
	return true
}

func (s *modelRun) checkNextPlan(arguments string, planOutput []byte, before census, changedSincePlan bool) error {
	if changedSincePlan || arguments == "-destroy" {
		return nil
	}
	if err := cmp.Or(s.catchUp(planOutput, before), s.checkSynced()); err != nil {
		return err
	}
	if output, empty := s.terraform("plan -detailed-exitcode"); !empty {
		return fmt.Errorf("the plan after a successful apply is not empty:\n%s", output)
	}
	return nil
}

func judgeFailedApply(step modelStep, planOutput, applyOutput []byte, changedSincePlan bool) (string, error) {
	switch {
	case brokenProtocol.Match(applyOutput):
	case changedSincePlan && saysStale.Match(applyOutput):
		return stale, nil
	case warnsOfStop.Match(planOutput):
		return stoppedAsWarned, nil
	case step.unknown:
		return stoppedAtUnknown, nil
	}
	return "", errors.New("a plan that passed did not apply")
}

func checkNothingLost(before, after census, doomed map[string]bool, config modelConfig) error {
	for mark, was := range before {
		is, exists := after[mark]
		declared := slices.Concat(config.tables, config.lake.objects)
		asConfigured := slices.ContainsFunc(declared, func(t tableBlock) bool { return t.name == is.table && t.location == path.Base(is.location) }) ||
			config.isInherited(is, after)
		if !doomed[mark] && !doomed[was.tableMark] && (!exists || is.rows != was.rows || is.location != was.location && !asConfigured) {
			return fmt.Errorf("the plan did not show that %+v would become %+v", was, is)
		}
	}
	for mark, table := range after {
		for otherMark, other := range after {
			if mark != otherMark && table.partition == "" && other.partition == "" && table.location != "" && table.location == other.location {
				return fmt.Errorf("%s and %s share a directory", table.table, other.table)
			}
		}
	}
	return nil
}

// A heldObject is what the state says of one resource.
type heldObject struct {
	ID         string
	Partitions map[string]any
	Objects    map[string]any
}

func (h heldObject) tableName() string {
	_, name, _ := strings.Cut(h.ID, ".")
	return name
}

func readModelState(w *providertest.Workspace) map[string]heldObject {
	var state struct {
		Resources []struct {
			Type, Name string
			Instances  []struct{ Attributes heldObject }
		}
	}
	providertest.Must(0, json.Unmarshal([]byte(w.Read("terraform.tfstate")), &state))
	held := map[string]heldObject{}
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			held[resource.Type+"."+resource.Name] = instance.Attributes
		}
	}
	return held
}

// shownAsDropped returns the marks of what a plan may drop: what it shows as destroyed, replaced or
// leaving a map, if the configuration once listed it and no other resource declares it.
func (s *modelRun) shownAsDropped(planOutput []byte, state map[string]heldObject, next modelConfig, seen census) map[string]bool {
	doomed := map[string]bool{}
	for line := range bytes.Lines(planOutput) {
		var message struct {
			Type   string
			Change struct {
				Action   string
				Resource struct{ Addr string }
				Previous *struct{ Addr string } `json:"previous_resource"`
			}
		}
		providertest.Must(0, json.Unmarshal(line, &message))
		address, action := message.Change.Resource.Addr, message.Change.Action
		held := state[address]
		if previous := message.Change.Previous; previous != nil {
			held, s.listed[address] = state[previous.Addr], s.listed[previous.Addr]
		}
		if message.Type != "planned_change" || !slices.Contains([]string{"delete", "replace", "update"}, action) {
			continue
		}
		if held.Partitions == nil && action != "update" && strings.HasPrefix(address, "metastore_") && !strings.HasPrefix(address, "metastore_partition_sync") {
			doomed[seen.markOf(held.tableName(), "")] = true
		}
		for _, name := range leavingTheFiles(held, next) {
			doomed[seen.markOf(name, "")] = true
		}
		for name := range held.Partitions {
			if s.listed[address][name] && (action == "replace" || isGivenUp(held.tableName(), name, address, state, next)) {
				doomed[seen.markOf(held.tableName(), name)] = true
			}
		}
	}
	delete(doomed, "")
	return doomed
}

// isGivenUp reports whether, as far as the plan could know, no resource goes on listing a partition of the table that has this name now.
func isGivenUp(table, partition, address string, state map[string]heldObject, next modelConfig) bool {
	return !slices.ContainsFunc(next.partitions, func(p partitionsBlock) bool {
		onTable := next.tableName(p) == table || state[p.table].tableName() == table
		vague := p.address != address && (next.unknown == p.address+".partitions" || next.unknown == p.table+".name")
		return onTable && !vague && slices.ContainsFunc(p.days, func(day int) bool { return fmt.Sprint("d=", day) == partition })
	})
}
