package managed

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/provider/tfvalue"
)

// The types of hashicorp/aws that a moved block can come from.
const (
	AWSDatabase = "aws_glue_catalog_database"
	AWSTable    = "aws_glue_catalog_table"
)

// awsState is the part of their states that says where an object is.
type awsState struct {
	// ARN has the region, which only version 6 records by itself. Its account is the caller's, and not always the catalog's.
	ARN       string `json:"arn"`
	Region    string `json:"region"`
	CatalogID string `json:"catalog_id"`
	Database  string `json:"database_name"`
	Name      string `json:"name"`

	TargetDatabase    []any `json:"target_database"`
	FederatedDatabase []any `json:"federated_database"`
	TargetTable       []any `json:"target_table"`
	ViewDefinition    []any `json:"view_definition"`
}

// MoveState lets a moved block bring the resource's counterpart from hashicorp/aws, if it has one.
func (r *Resource[V]) MoveState(context.Context) []resource.StateMover {
	if r.InAWS == "" {
		return nil
	}
	return []resource.StateMover{{StateMover: r.moveFromAWS}}
}

func (r *Resource[V]) moveFromAWS(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
	// Left without an answer, the framework says that the move is not supported.
	if req.SourceTypeName != r.InAWS || !strings.HasSuffix(req.SourceProviderAddress, "/hashicorp/aws") || req.SourceRawState == nil {
		return
	}
	memory, problems := readAWSState(r.InAWS, req.SourceRawState.JSON)
	if r.report(&resp.Diagnostics, problems); problems.HasError() {
		return
	}
	key := memory.Held.Key
	state := tfvalue.Object{"id": tfvalue.Text(key.String())}
	for n, attribute := range r.Identity {
		state[attribute] = tfvalue.Text([]string{key.Database, key.Table}[n])
	}
	resp.TargetState.Raw = state.Value(resp.TargetState.Raw.Type())
	r.remember(ctx, lifecycle.Record[V]{Value: r.decode(resp.TargetState.Raw), Memory: memory}, resp.TargetIdentity, resp.TargetPrivate, &resp.Diagnostics)
}

func readAWSState(typeName string, stored []byte) (_ lifecycle.Memory, ps problem.List) {
	var source awsState
	err := json.Unmarshal(stored, &source)
	// An ARN begins arn:partition:service:region:account.
	if arn := strings.Split(source.ARN, ":"); len(arn) > 4 {
		source.Region, source.CatalogID = cmp.Or(source.Region, arn[3]), cmp.Or(source.CatalogID, arn[4])
	}
	key := catalog.TableKey(source.Database, source.Name)
	if typeName == AWSDatabase {
		key = catalog.TableKey(source.Name, "")
	}
	switch {
	case err != nil || source.Region == "" || source.CatalogID == "" || source.Name == "" || key.Database == "":
		checks.UnreadableState.Errorf(&ps, nil, "Cannot move the object",
			"The state of the %s lacks its name, region or catalog. Take it out of the state with a removed block, and import the object.", typeName)
	case len(source.TargetDatabase)+len(source.FederatedDatabase)+len(source.TargetTable)+len(source.ViewDefinition) > 0:
		checks.ObjectKind.Errorf(&ps, nil, "The object stays with hashicorp/aws",
			"%s is a resource link, a federated database or a view of Lake Formation, which this provider never writes. Keep it as an %s.", key, typeName)
	}
	return lifecycle.MovedFromAWS(source.Region, source.CatalogID, key), ps
}
