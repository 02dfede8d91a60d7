package proxy

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
)

// A Fault is what goes wrong with one call. Each but [Refuse] ends the call's connection.
type Fault string

// With these faults the server never sees the call.
const (
	DropRequest  Fault = "the connection drops before the call arrives"
	StallRequest Fault = "the call never arrives"
)

// Refuse answers as a server does whose handler fails, and keeps the connection. The server never sees the call.
const Refuse Fault = "the call is refused"

// With these faults the server carries the call out.
const (
	None             Fault = ""
	DropWhileWorking Fault = "the connection drops while the server works"
	DropReply        Fault = "the connection drops before the reply"
	CutReply         Fault = "the connection drops in mid-reply"
	StallReply       Fault = "the reply stalls half-way"
	Garbage          Fault = "the reply is not Thrift"
	GarbledBody      Fault = "the reply turns to garbage after its header"
	HugeString       Fault = "the reply announces a string of 2 GB"
	HugeList         Fault = "the reply announces a list of 90 million items"
	Outage           Fault = "every connection drops, and new ones do for a while"
)

// Faults lists every fault.
var Faults = []Fault{
	DropRequest, StallRequest, DropWhileWorking, DropReply, CutReply, StallReply, Garbage, GarbledBody, HugeString, HugeList, Outage,
}

const outageLength = 250 * time.Millisecond

// hangs reports whether the connection stays open after the fault, so that the client must give up by itself.
func (f Fault) hangs() bool {
	return slices.Contains([]Fault{StallRequest, StallReply, Garbage, GarbledBody, HugeString}, f)
}

// spoil returns what the client receives in place of the reply.
func (f Fault) spoil(reply message) []byte {
	switch f {
	case None:
		return reply.bytes
	case Refuse: // The message is then the call's.
		refusal := header(reply)
		refusal[3] = byte(thrift.EXCEPTION)
		return append(refusal, thrift.I32, 0, 2, 0, 0, 0, thrift.INTERNAL_ERROR, thrift.STOP)
	case CutReply, StallReply:
		return reply.bytes[:len(reply.bytes)/2]
	case Garbage:
		return []byte("HTTP/1.1 502 Bad Gateway\r\n\r\n")
	case GarbledBody:
		return append(header(reply), bytes.Repeat([]byte{0xEE}, 64)...)
	case HugeString:
		return binary.BigEndian.AppendUint32(append(header(reply), thrift.STRING, 0, 0), 1<<31-1)
	case HugeList:
		// Just within the library's own limit on a message, so that only the reader's care stops it.
		return binary.BigEndian.AppendUint32(append(header(reply), thrift.LIST, 0, 0, thrift.BYTE), 90_000_000)
	}
	return nil
}

// header returns a reply's version, method name and sequence number.
func header(reply message) []byte {
	const threeIntegers = 12
	return slices.Clone(reply.bytes[:threeIntegers+len(reply.method)])
}

// Seeded returns a chooser for [Proxy.Intercept]. Faults come in bursts, since a single one only
// tests the first retry, and half of the writes start one. It gives at most limit faults, and
// the first of them no later than at the write of number byWrite, counted from 1.
func Seeded(seed uint64, limit, byWrite int) func(Call) Fault {
	const writeOdds, readOdds, longestBurst = 2, 25, 4
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(seed, 0))
	burst, writes, given := 0, 0, 0
	return func(call Call) Fault {
		mu.Lock()
		defer mu.Unlock()
		odds := readOdds
		if call.Writes() {
			odds = writeOdds
			writes++
		}
		overdue := given == 0 && writes == byWrite
		if burst == 0 && (random.IntN(odds) == 0 || overdue) {
			burst = 1 + random.IntN(longestBurst)
		}
		if burst == 0 || given == limit {
			return None
		}
		burst--
		given++
		return Faults[random.IntN(len(Faults))]
	}
}
