package providertest

import "time"

// AwaitNextSecond lets what is made next have a later time of creation, which servers keep in seconds.
func AwaitNextSecond() {
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
}
