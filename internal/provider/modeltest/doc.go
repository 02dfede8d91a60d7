// Package modeltest has the model test of refactors, and no other code. It makes random edits to a configuration while
// another client works on the catalog, and judges each plan and apply by the provider's promises.
//
// The same sequences run in three places: many on the store in memory and on the stand-in for Glue, both through the stand-in
// for Terraform, and a few on a real Hive through Terraform itself.
package modeltest
