package glue_test

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"terraform-provider-metastore/internal/catalog"
)

// unknownFields is the contract's other client. It marks each kind of object in a field that the store does not show.
type unknownFields struct{ client *sdk.Client }

func unknownFieldsOn(config aws.Config) unknownFields {
	return unknownFields{sdk.NewFromConfig(config)}
}

func (u unknownFields) Mark(key catalog.Key, partition string) error {
	_, mark, err := u.find(key, partition)
	if err != nil {
		return err
	}
	return mark()
}

func (u unknownFields) IsMarked(key catalog.Key, partition string) (bool, error) {
	marked, _, err := u.find(key, partition)
	return marked, err
}

// inputOf copies the fields that an object and its input have in common.
func inputOf[Input any](object any) (*Input, error) {
	var input Input
	text, err := json.Marshal(object)
	return &input, cmp.Or(err, json.Unmarshal(text, &input))
}

func (u unknownFields) find(key catalog.Key, partition string) (marked bool, mark func() error, _ error) {
	ctx := context.Background()
	switch {
	case partition != "":
		return u.findPartition(ctx, key, partition)
	case key.Table != "":
		return u.findTable(ctx, key)
	case key.Function != "":
		return u.findFunction(ctx, key)
	}
	return u.findDatabase(ctx, key)
}

func (u unknownFields) findDatabase(ctx context.Context, key catalog.Key) (marked bool, mark func() error, _ error) {
	reply, err := u.client.GetDatabase(ctx, &sdk.GetDatabaseInput{Name: &key.Database})
	if err != nil {
		return false, nil, err
	}
	input, err := inputOf[types.DatabaseInput](reply.Database)
	return len(input.CreateTableDefaultPermissions) == 0, func() error {
		input.CreateTableDefaultPermissions = []types.PrincipalPermissions{} // As under Lake Formation.
		_, err := u.client.UpdateDatabase(ctx, &sdk.UpdateDatabaseInput{Name: &key.Database, DatabaseInput: input})
		return err
	}, err
}

func (u unknownFields) findTable(ctx context.Context, key catalog.Key) (marked bool, mark func() error, _ error) {
	reply, err := u.client.GetTable(ctx, &sdk.GetTableInput{DatabaseName: &key.Database, Name: &key.Table})
	if err != nil {
		return false, nil, err
	}
	input, err := inputOf[types.TableInput](reply.Table)
	return input.Retention == 7, func() error {
		input.Retention = 7
		_, err := u.client.UpdateTable(ctx, &sdk.UpdateTableInput{DatabaseName: &key.Database, TableInput: input})
		return err
	}, err
}

func (u unknownFields) findPartition(ctx context.Context, key catalog.Key, partition string) (marked bool, mark func() error, _ error) {
	name, err := catalog.ParsePartitionName(partition)
	if err != nil {
		return false, nil, err
	}
	reply, err := u.client.GetPartition(ctx, &sdk.GetPartitionInput{DatabaseName: &key.Database, TableName: &key.Table, PartitionValues: name.Values})
	if err != nil {
		return false, nil, err
	}
	input, err := inputOf[types.PartitionInput](reply.Partition)
	return reply.Partition.StorageDescriptor.Compressed, func() error {
		input.StorageDescriptor.Compressed = true
		_, err := u.client.UpdatePartition(ctx, &sdk.UpdatePartitionInput{
			DatabaseName: &key.Database, TableName: &key.Table, PartitionValueList: name.Values, PartitionInput: input,
		})
		return err
	}, err
}

func (u unknownFields) findFunction(ctx context.Context, key catalog.Key) (marked bool, mark func() error, _ error) {
	reply, err := u.client.GetUserDefinedFunction(ctx, &sdk.GetUserDefinedFunctionInput{DatabaseName: &key.Database, FunctionName: &key.Function})
	if err != nil {
		return false, nil, err
	}
	input, err := inputOf[types.UserDefinedFunctionInput](reply.UserDefinedFunction)
	return input.OwnerType == types.PrincipalTypeRole, func() error {
		input.OwnerType = types.PrincipalTypeRole
		_, err := u.client.UpdateUserDefinedFunction(ctx, &sdk.UpdateUserDefinedFunctionInput{
			DatabaseName: &key.Database, FunctionName: &key.Function, FunctionInput: input,
		})
		return err
	}, err
}
