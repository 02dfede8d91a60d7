package plan

import (
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/problem"
)

// Function is the configuration, plan or state of a permanent function.
type Function struct {
	ID       Text         `attribute:"id"`
	Database Text         `attribute:"database"`
	Name     Text         `attribute:"name"`
	Class    Text         `attribute:"class"`
	Owner    Text         `attribute:"owner"`
	Jars     List[string] `attribute:"jars"`
	Files    List[string] `attribute:"files"`
	Archives List[string] `attribute:"archives"`

	WarnOnly List[string] `attribute:"warn_only"`
}

var functionRules = rules[Function]{
	objectName("database", func(f *Function) *Text { return &f.Database }),
	objectName("name", func(f *Function) *Text { return &f.Name }),
	text("class", func(f *Function) *Text { return &f.Class }, verbatim, alwaysKept),
	text("owner", func(f *Function) *Text { return &f.Owner }, verbatim, clearedIfOwned),
	resourceList("jars", func(f *Function) *List[string] { return &f.Jars }),
	resourceList("files", func(f *Function) *List[string] { return &f.Files }),
	resourceList("archives", func(f *Function) *List[string] { return &f.Archives }),
}

// resourceList is the rule of addresses that the server stores to the letter. Their order is that of a class path.
func resourceList(name string, field func(*Function) *List[string]) rule[Function] {
	same := func(a, b List[string]) bool { return slices.Equal(Texts(a), Texts(b)) }
	return whole[Function, []Text]{name: name, field: field, leftOut: absenceOwned, same: same}
}

// Key names the function, if its names are known.
func (f Function) Key() (catalog.Key, bool) {
	return catalog.FunctionKey(f.Database.Content, f.Name.Content), f.Database.IsSet() && f.Name.IsSet()
}

// Declared returns the function in plain values, where what is unknown is empty.
func (f Function) Declared() catalog.Function {
	return catalog.Function{
		Database: f.Database.Content,
		Name:     f.Name.Content,
		Class:    f.Class.Content,
		Owner:    f.Owner.Content,
		Jars:     Texts(f.Jars),
		Files:    Texts(f.Files),
		Archives: Texts(f.Archives),
	}
}

// FunctionOf is the reverse of [Function.Declared]. A nil list is null.
func FunctionOf(f catalog.Function) Function {
	list := func(uris []string) List[string] {
		if uris == nil {
			return List[string]{}
		}
		return TextList(uris)
	}
	return Function{
		ID:       Set(f.ID()),
		Database: Set(f.Database),
		Name:     Set(f.Name),
		Class:    Set(f.Class),
		Owner:    OptionalText(f.Owner),
		Jars:     list(f.Jars),
		Files:    list(f.Files),
		Archives: list(f.Archives),
	}
}

// ImportFunction returns the state of an imported function.
func ImportFunction(stored catalog.Function) (Function, problem.List) {
	declarable, warnings := stored.Declarable()
	return imported(FunctionOf(declarable), warnings)
}

// Refreshed returns a state brought in line with the stored function.
func (f Function) Refreshed(stored catalog.Function, owned Ownership) Function {
	f = functionRules.refresh(f, FunctionOf(stored.AsSeen()), owned)
	f.ID = idOf(f.Key())
	return f
}

// Created returns the state of a planned function that the server now holds, and what its configuration owns.
func (f Function) Created(config Function) (Function, Ownership) {
	return f, functionRules.own(config, nil, true)
}

// Owns returns what a configuration owns once it has been applied as an update.
func (f Function) Owns(previous Ownership) Ownership {
	return functionRules.own(f, previous, false)
}

// Validate checks a configuration against what every server needs.
func (f Function) Validate() problem.List {
	ps := f.Declared().Validate().Proven(Unknowns(f))
	checkNotEmpty(&ps, problem.Path{"owner"}, f.Owner)
	checkWarnOnly(&ps, f.WarnOnly)
	return append(ps, CheckNoNulls(f)...)
}

// CheckOn finds what this server would refuse in a planned function, beyond what [Function.Validate] finds. The state is nil for a create.
func (f Function) CheckOn(server catalog.Server, state *Function) problem.List {
	declared := f.Declared()
	found := declared.ValidateFor(server)
	if state != nil {
		found = state.ChangeTo(Set(f).filled(Set(*state)).Content).Check(server)
	}
	return found.Without(declared.Validate()).Proven(Unknowns(f))
}

// ForFunction plans a configuration against its state, which is nil for a create. Nothing replaces a function.
func ForFunction(config Function, state *Function, owned Ownership) (Function, Action) {
	planned := config
	if state != nil {
		planned = functionRules.plan(config, *state, owned)
	}
	planned.ID = idOf(planned.Key())
	switch {
	case state == nil:
		return planned, Create
	case Equal(planned, *state):
		return planned, Nothing
	}
	return planned, Update
}

// ChangeTo returns the update from a state to a wholly known plan.
func (f Function) ChangeTo(planned Function) catalog.FunctionChange {
	return catalog.FunctionChange{Before: f.Declared(), After: planned.Declared()}
}
