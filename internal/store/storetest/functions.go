package storetest

import (
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

var functionCases = []contractCase{
	{"a function reads back in lower case", functionReadsBack},
	{"a put of a function changes what the server says it does", putOfFunction},
	{"a function is made again from its handle", functionIsMadeAgain},
	{"a missing function", missingFunction},
}

func (f *fixture) freshFunction(name string) store.Function {
	return store.Function{Function: catalog.Function{
		Database: f.db, Name: name, Class: "com.example.Mask", Owner: "ada",
		Jars: []string{"file:/b.jar", "file:/a.jar"}, Files: []string{"file:/words.txt"}, Archives: []string{"file:/model.zip"},
	}}
}

func (f *fixture) addFunction(fresh store.Function) store.Function {
	f.Helper()
	f.ok(f.AddFunction(f.ctx, fresh))
	return f.function(fresh.Key())
}

func (f *fixture) function(key catalog.Key) store.Function {
	f.Helper()
	function, err := f.Function(f.ctx, shouted(key))
	f.ok(err)
	return function
}

func functionReadsBack(f *fixture) {
	given := f.freshFunction("Mask")
	given.Database = strings.ToUpper(f.db)
	got := f.addFunction(given).Function
	want := f.freshFunction("mask").Function
	want.Origin = got.Origin
	f.equal("the function", got, want)

	given.Class = "com.example.Other"
	f.fails("a second add", f.AddFunction(f.ctx, given), store.ErrExists)
	f.equal("the function after a second add", f.function(want.Key()).Function, want)

	f.addFunction(f.freshFunction("hash"))
	f.add(f.fresh("mask")) // A table may have a function's name.
	names, err := f.FunctionNames(f.ctx, strings.ToUpper(f.db))
	f.ok(err)
	f.equal("the names", names, []string{"hash", "mask"})
}

func putOfFunction(f *fixture) {
	key := f.addFunction(f.freshFunction("old")).Key()
	f.mark(key, "")
	was := f.function(key)
	want := was.Function
	want.Database, want.Name, want.Class, want.Owner = f.newDatabase(), "New", "com.example.Other", "grace"
	want.Jars, want.Files = []string{"file:/c.jar"}, nil
	if f.server.LacksRenames {
		f.fails("a rename", f.PutFunction(f.ctx, was, want), store.ErrRefused)
		want.Database, want.Name = was.Database, "Old"
	}
	f.ok(f.PutFunction(f.ctx, was, want))
	want.Name = strings.ToLower(want.Name)
	if !f.server.AltersFunctionResources {
		want.Jars, want.Files = was.Jars, was.Files
	}
	f.equal("the function", f.function(want.Key()).Function, want)
	f.stillMarked(want.Key(), "")
	_, err := f.Function(f.ctx, key)
	f.failsIf(!f.server.LacksRenames, "the old name", err, store.ErrNotFound)
}

func functionIsMadeAgain(f *fixture) {
	key := f.addFunction(f.freshFunction("mask")).Key()
	f.mark(key, "")
	again := f.function(key)
	f.ok(f.RemoveFunction(f.ctx, shouted(key)))
	again.Jars = []string{"file:/c.jar"}
	got := f.addFunction(again).Function
	again.Origin = got.Origin // Only some servers keep it.
	f.equal("the function", got, again.Function)
	f.stillMarked(key, "")
}

func missingFunction(f *fixture) {
	gone := f.addFunction(f.freshFunction("mask"))
	f.ok(f.RemoveFunction(f.ctx, gone.Key()))
	f.fails("a removal", f.RemoveFunction(f.ctx, gone.Key()), store.ErrRefused)
	f.fails("a put", f.PutFunction(f.ctx, gone, gone.Function), store.ErrRefused)
	_, err := f.Function(f.ctx, gone.Key())
	f.fails("a read", err, store.ErrNotFound)
}
