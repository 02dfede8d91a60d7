package modeltest

import (
	"testing"

	"terraform-provider-metastore/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.Main(m)
}
