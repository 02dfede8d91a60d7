package glue

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

func urisOf(resources []types.ResourceUri, kind types.ResourceType) (uris []string) {
	for _, resource := range resources {
		if resource.ResourceType == kind {
			uris = append(uris, aws.ToString(resource.Uri))
		}
	}
	return uris
}

func decodeFunction(key catalog.Key, raw *types.UserDefinedFunction) catalog.Function {
	return catalog.Function{
		Database: key.Database, Name: key.Function, Class: aws.ToString(raw.ClassName), Owner: aws.ToString(raw.OwnerName),
		Jars:     urisOf(raw.ResourceUris, types.ResourceTypeJar),
		Files:    urisOf(raw.ResourceUris, types.ResourceTypeFile),
		Archives: urisOf(raw.ResourceUris, types.ResourceTypeArchive),
		Origin:   originOf(raw.CreateTime),
	}
}

// functionInput returns raw with the fields in which it differs from to replaced.
func functionInput(raw *types.UserDefinedFunction, to catalog.Function) *types.UserDefinedFunctionInput {
	resources := patchResources(raw.ResourceUris, types.ResourceTypeJar, to.Jars)
	resources = patchResources(resources, types.ResourceTypeFile, to.Files)
	resources = patchResources(resources, types.ResourceTypeArchive, to.Archives)
	return &types.UserDefinedFunctionInput{
		FunctionName: lower(to.Name), ClassName: optional(to.Class), OwnerName: optional(to.Owner), ResourceUris: resources,

		ArtifactLocation: raw.ArtifactLocation, FunctionType: raw.FunctionType, GovernanceMode: raw.GovernanceMode, OwnerType: raw.OwnerType,
	}
}

// patchResources builds each resource of one kind on the stored one of its address.
func patchResources(stored []types.ResourceUri, kind types.ResourceType, uris []string) []types.ResourceUri {
	if slices.Equal(urisOf(stored, kind), uris) {
		return stored
	}
	patched := slices.DeleteFunc(slices.Clone(stored), func(r types.ResourceUri) bool { return r.ResourceType == kind })
	for _, uri := range uris {
		resource := types.ResourceUri{ResourceType: kind, Uri: &uri}
		if at := slices.IndexFunc(stored, func(r types.ResourceUri) bool { return r.ResourceType == kind && aws.ToString(r.Uri) == uri }); at >= 0 {
			resource = stored[at]
		}
		patched = append(patched, resource)
	}
	return patched
}

// FunctionNames implements [store.Functions].
func (s *Store) FunctionNames(ctx context.Context, database string) ([]string, error) {
	return newListing(func(ctx context.Context, token *string) (map[string]struct{}, *string, error) {
		reply, err := read(ctx, s, s.client.GetUserDefinedFunctions, &sdk.GetUserDefinedFunctionsInput{
			CatalogId: s.catalogID, DatabaseName: lower(database), Pattern: aws.String(".*"), MaxResults: aws.Int32(objectsPerPage), NextToken: token,
		})
		if err != nil {
			return nil, nil, err
		}
		page := map[string]struct{}{}
		for _, raw := range reply.UserDefinedFunctions {
			page[strings.ToLower(aws.ToString(raw.FunctionName))] = struct{}{}
		}
		return page, reply.NextToken, nil
	}).names(ctx, noLimit)
}

// Function implements [store.Functions].
func (s *Store) Function(ctx context.Context, key catalog.Key) (store.Function, error) {
	key = catalog.FunctionKey(key.Database, key.Function)
	reply, err := read(ctx, s, s.client.GetUserDefinedFunction, &sdk.GetUserDefinedFunctionInput{
		CatalogId: s.catalogID, DatabaseName: &key.Database, FunctionName: &key.Function,
	})
	if err != nil {
		return store.Function{}, err
	} else if reply.UserDefinedFunction == nil {
		return store.Function{}, errNoObject
	}
	return store.Function{Function: decodeFunction(key, reply.UserDefinedFunction), Handle: reply.UserDefinedFunction}, nil
}

// AddFunction implements [store.Functions].
func (s *Store) AddFunction(ctx context.Context, fresh store.Function) error {
	raw, isRemade := fresh.Handle.(*types.UserDefinedFunction)
	if !isRemade {
		// Hive's own functions always have both.
		raw = &types.UserDefinedFunction{OwnerType: types.PrincipalTypeUser, ResourceUris: []types.ResourceUri{}}
	}
	_, err := write(ctx, s, s.client.CreateUserDefinedFunction, &sdk.CreateUserDefinedFunctionInput{
		CatalogId: s.catalogID, DatabaseName: lower(fresh.Database), FunctionInput: functionInput(raw, fresh.Function),
	})
	return err
}

// PutFunction implements [store.Functions].
func (s *Store) PutFunction(ctx context.Context, was store.Function, now catalog.Function) error {
	raw, err := rawOf[types.UserDefinedFunction](was.Handle)
	if err != nil {
		return err
	} else if now.Key() != was.Key() {
		return refused("Glue is not known to rename a function such as %s", was.ID())
	}
	_, err = write(ctx, s, s.client.UpdateUserDefinedFunction, &sdk.UpdateUserDefinedFunctionInput{
		CatalogId: s.catalogID, DatabaseName: &was.Database, FunctionName: &was.Name, FunctionInput: functionInput(raw, now),
	})
	return err
}

// RemoveFunction implements [store.Functions].
func (s *Store) RemoveFunction(ctx context.Context, key catalog.Key) error {
	_, err := write(ctx, s, s.client.DeleteUserDefinedFunction, &sdk.DeleteUserDefinedFunctionInput{
		CatalogId: s.catalogID, DatabaseName: lower(key.Database), FunctionName: lower(key.Function),
	})
	return err
}
