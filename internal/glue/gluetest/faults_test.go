package gluetest

import (
	"errors"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

func TestTheSDKMeetsEachFault(t *testing.T) {
	for _, way := range []string{"in process", "over a socket"} {
		t.Run(way, func(t *testing.T) {
			s := Start(t)
			config := s.Config()
			config.RetryMaxAttempts = 1
			if way == "over a socket" {
				config.BaseEndpoint, config.HTTPClient = aws.String(s.URL()), nil
			}
			if identity, err := sts.NewFromConfig(config).GetCallerIdentity(t.Context(), nil); err != nil || *identity.Account != Account {
				t.Fatalf("got the identity %+v and the error %v", identity, err)
			}
			api, empty := glue.NewFromConfig(config), s.Checkpoint()
			for _, c := range []struct {
				fault   Fault
				outcome string
				stored  bool
			}{
				{Fault{}, "success", true},
				{Fault{Ignored: true}, "success", false},
				{Fault{Code: Throttled}, Throttled, false},
				{Fault{Code: Internal, Applied: true}, Internal, true},
				{Fault{Lost: true}, "no answer", false},
				{Fault{Lost: true, Applied: true}, "no answer", true},
			} {
				empty()
				s.FailNext("CreateDatabase", 1, c.fault)
				_, err := api.CreateDatabase(t.Context(), &glue.CreateDatabaseInput{DatabaseInput: &types.DatabaseInput{Name: aws.String("db")}})
				_, readErr := api.GetDatabase(t.Context(), &glue.GetDatabaseInput{Name: aws.String("db")})
				_, missing := errors.AsType[*types.EntityNotFoundException](readErr)
				if outcomeOf(err) != c.outcome || missing == c.stored {
					t.Errorf("%+v: the write ended with %v, and the read with %v", c.fault, err, readErr)
				}
			}
			if s.Writes() != 6 || s.Calls("GetDatabase") != 6 || s.Calls() != 13 {
				t.Errorf("got the counts %v", s.Counts())
			}
		})
	}
}

func outcomeOf(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	if _, ok := errors.AsType[*smithyhttp.RequestSendError](err); ok {
		return "no answer"
	}
	if err != nil {
		return err.Error()
	}
	return "success"
}

func TestStaleReadsShowWhatWasThere(t *testing.T) {
	c := newClient(t)
	other := c.as(OtherKey, Region)
	c.SetModes(Modes{StaleReads: 2})
	other.ok("UpdateTable", `{'DatabaseName': 'db', 'TableInput': {'Name': 't'}}`)
	c.addTables("u")
	other.has(other.table("db", "t"), "Table.VersionId", "1")
	c.refused(Conflict, "UpdateTable", `{'DatabaseName': 'db', 'TableInput': {'Name': 't'}, 'VersionId': '0'}`)

	c.has(c.ok("GetTables", `{'DatabaseName': 'db'}`), "TableList.VersionId", "0")
	c.has(c.table("db", "t"), "Table.VersionId", "0")
	c.refused(NotFound, "GetTable", `{'DatabaseName': 'db', 'Name': 'u'}`)
	c.has(c.table("db", "t"), "Table.VersionId", "1")

	c.ok("DeleteTable", `{'DatabaseName': 'db', 'Name': 't'}`)
	for _, want := range [][]string{{"t", "u"}, {"t", "u"}, {"u"}} {
		c.equal("the tables", c.listed("GetTables", "TableList.Name", `'DatabaseName': 'db'`), want)
	}
}

func TestThrottlingAndARace(t *testing.T) {
	c := newClient(t)
	c.SetModes(Modes{ThrottleEvery: 2})
	c.Intercept(func(call Call) Fault {
		if call.IsWrite() {
			_, err := c.Do(call.Operation, call.Request)
			c.equal("the other client's error", err, nil)
		}
		return Fault{}
	})
	c.ResetCounts()
	c.refused(Exists, "CreateDatabase", `{'DatabaseInput': {'Name': 'a'}}`)
	c.refused(Throttled, "CreateDatabase", `{'DatabaseInput': {'Name': 'b'}}`)
	c.refused(NotFound, "GetDatabase", `{'Name': 'b'}`)
	c.equal("the counts", c.Counts(), map[string]int{"CreateDatabase": 2, "GetDatabase": 1})
}

func TestACheckpointCanBeRestoredTwice(t *testing.T) {
	c := newClient(t)
	restore := c.Checkpoint()
	for range 2 {
		c.ok("CreatePartition", `{$T, 'PartitionInput': {'Values': ['0', 'x']}}`)
		c.has(c.ok("GetPartitions", `{$T}`), "Partitions.CreationTime", "1000")
		c.Advance(time.Hour)
		restore()
	}
}

func TestAPolicyHoldsByActionAndResource(t *testing.T) {
	c := newClient(t)
	c.addTables("secret")
	for _, unsupported := range []string{`{}`, `{"Statement": {"Effect": "Allow", "Action": "*", "Resource": "*", "Condition": {}}}`} {
		c.equal(unsupported+" is refused", c.SetPolicy(unsupported) != nil, true)
	}
	c.equal("the policies' error", c.SetPolicy(`{"Version": "2012-10-17", "Statement": [{
		"Effect": "Allow", "Action": ["glue:get*", "glue:BatchGetPartition", "glue:BatchCreatePartition", "glue:DeleteDatabase"],
		"Resource": ["arn:aws:glue:*:111122223333:catalog", "arn:aws:glue:*:*:database/d?", "arn:aws:glue:*:*:table/db/*"]}]}`,
		`{"Statement": {"Effect": "Deny", "Action": "*", "Resource": "arn:aws:glue:*:*:table/*/secret"}}`), nil)

	c.has(c.ok("GetTables", `{'DatabaseName': 'db'}`), "TableList.Name", "t")
	c.ok("BatchGetPartition", `{$T, 'PartitionsToGet': %s}`, keys(1))
	c.refused(Denied, "GetTable", `{'DatabaseName': 'db', 'Name': 'SECRET'}`)
	c.refused(Denied, "GetDatabase", `{'Name': 'other'}`)
	c.refused(Denied, "UpdateTable", `{'DatabaseName': 'db', 'TableInput': {'Name': 't'}}`)
	c.refused(Denied, "BatchCreatePartition", `{$T, 'PartitionInputList': %s}`, keys(1))
	c.refused(Denied, "DeleteDatabase", `{'Name': 'db'}`)
	c.as(OtherKey, Region).ok("DeleteDatabase", `{'Name': 'db'}`)
}
