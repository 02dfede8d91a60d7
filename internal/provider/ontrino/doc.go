// Package ontrino holds the provider's tests on a real Trino. They are together because its start is costly.
package ontrino
