package glue_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/middleware"

	"terraform-provider-metastore/internal/glue"
	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/store/storetest"
)

// An account is a catalog that others may use too. newAccount gives the stand-in, unless the tests are built with the tag liveaws.
type account struct {
	config     aws.Config
	nextSecond func()
}

func TestContractOnAnAccount(t *testing.T) {
	a := newAccount(t)
	identity, err := sts.NewFromConfig(a.config).GetCallerIdentity(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	config := fenced(t, a.config)
	// Glue never looks at a location, so these local ones need no bucket.
	storetest.Run(t, storetest.Subject{
		Store:     glue.New(glue.Config{AWS: config, CatalogID: *identity.Account, User: "terraform"}),
		Directory: t.TempDir(), NextSecond: a.nextSecond, Unknown: unknownFieldsOn(config),
	})
}

func TestTheFenceKeepsWritesFromOtherDatabases(t *testing.T) {
	server := gluetest.Start(t)
	theirs := &sdk.CreateDatabaseInput{DatabaseInput: &types.DatabaseInput{Name: aws.String("theirs")}}
	if _, err := sdk.NewFromConfig(server.OtherConfig()).CreateDatabase(t.Context(), theirs); err != nil {
		t.Fatal(err)
	}
	client := sdk.NewFromConfig(fenced(t, server.Config()))
	_, createErr := client.CreateDatabase(t.Context(), theirs)
	_, deleteErr := client.DeleteDatabase(t.Context(), &sdk.DeleteDatabaseInput{Name: aws.String("THEIRS")})
	_, tableErr := client.DeleteTable(t.Context(), &sdk.DeleteTableInput{DatabaseName: aws.String("theirs"), Name: aws.String("t")})
	if createErr == nil || deleteErr == nil || tableErr == nil || server.Writes() != 0 {
		t.Errorf("got the errors %v, %v and %v after the calls %v", createErr, deleteErr, tableErr, server.Counts())
	}
}

// A fence lets a write through only if its database does not exist, or was created through the fence.
type fence struct {
	unfenced *sdk.Client
	own      sync.Map
}

// fenced returns a configuration behind a fence. When the test ends, the databases that it made are deleted.
func fenced(t *testing.T, config aws.Config) aws.Config {
	f := &fence{unfenced: sdk.NewFromConfig(config)}
	t.Cleanup(func() {
		for name := range f.own.Range {
			_, err := f.unfenced.DeleteDatabase(context.WithoutCancel(t.Context()), &sdk.DeleteDatabaseInput{Name: aws.String(fmt.Sprint(name))})
			if err != nil && !isMissing(err) {
				t.Errorf("the database %s is left in the account: %v", name, err)
			}
		}
	})
	config = config.Copy()
	config.APIOptions = append(config.APIOptions, func(stack *middleware.Stack) error {
		return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("fence", func(
			ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
		) (middleware.InitializeOutput, middleware.Metadata, error) {
			if err := f.admit(ctx, stack.ID(), in.Parameters); err != nil {
				return middleware.InitializeOutput{}, middleware.Metadata{}, err
			}
			return next.HandleInitialize(ctx, in)
		}), middleware.Before)
	})
	return config
}

func (f *fence) admit(ctx context.Context, operation string, input any) error {
	if !(gluetest.Call{Operation: operation}).IsWrite() {
		return nil
	}
	names, err := inputOf[struct {
		DatabaseName, Name string
		DatabaseInput      struct{ Name string }
	}](input)
	if err != nil {
		return err
	}
	database := strings.ToLower(cmp.Or(names.DatabaseName, names.Name, names.DatabaseInput.Name))
	if _, own := f.own.Load(database); own {
		return nil
	}
	if _, err := f.unfenced.GetDatabase(ctx, &sdk.GetDatabaseInput{Name: &database}); !isMissing(err) {
		return errors.Join(fmt.Errorf("the test did not make the database %s, and may not call %s on it", database, operation), err)
	}
	if operation == "CreateDatabase" {
		f.own.Store(database, true)
	}
	return nil
}

func isMissing(err error) bool {
	_, missing := errors.AsType[*types.EntityNotFoundException](err)
	return missing
}
