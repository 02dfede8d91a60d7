//go:build !liveaws

package provider

import "testing"

func newEMRAccount(t *testing.T) emrAccount {
	account, _ := newEMRStandIn(t)
	return account
}
