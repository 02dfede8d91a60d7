package managed

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/provider/tfvalue"
)

// An Identity lists the attributes that name an object: its database, and then its own name if it
// has one. Its id is their values in lower case, joined by dots. The identity has the catalog too.
type Identity []string

const catalogAttribute = "catalog"

func (i Identity) schema() identityschema.Schema {
	attributes := map[string]identityschema.Attribute{
		catalogAttribute: identityschema.StringAttribute{
			OptionalForImport: true, Description: "The catalog, which must be the provider's. Before Hive 3 it is `hive`, and in Glue `glue:REGION:ACCOUNT`.",
		},
	}
	for _, name := range i {
		description := "The " + name + "'s name."
		switch name {
		case "name":
			description = "The object's name."
		case "databases":
			description = "The databases' names, joined by commas."
		}
		attributes[name] = identityschema.StringAttribute{RequiredForImport: true, Description: description}
	}
	return identityschema.Schema{Attributes: attributes}
}

// Record sets the identity of an object. The catalog is empty until a refresh has found it.
func (i Identity) Record(target *tfsdk.ResourceIdentity, catalogName string, key catalog.Key) {
	if target == nil {
		return
	}
	parts := tfvalue.Object{catalogAttribute: tfvalue.OptionalText(catalogName)}
	types := map[string]tftypes.Type{catalogAttribute: tftypes.String}
	for n, value := range []string{key.Database, key.Table + key.Function}[:len(i)] {
		parts[i[n]], types[i[n]] = tfvalue.Text(value), tftypes.String
	}
	target.Raw = parts.Value(tftypes.Object{AttributeTypes: types})
}

// requested returns the name that an import asks for, by identity or by an id with or without SQL's back-quotes.
func (i Identity) requested(ctx context.Context, session *lifecycle.Session, req resource.ImportStateRequest) (_ catalog.Key, ps problem.List) {
	var names []string
	if req.ID == "" && req.Identity != nil {
		identity := tfvalue.ObjectOf(req.Identity.Raw)
		for _, name := range i {
			names = append(names, identity.Text(name))
		}
		checkCatalog(ctx, session, identity.Text(catalogAttribute), &ps)
	} else {
		for part := range strings.SplitSeq(req.ID, ".") {
			names = append(names, strings.Trim(part, " \t\r\n`"))
		}
	}
	if len(names) != len(i) || slices.Contains(names, "") {
		checks.ArgumentValue.Errorf(&ps, nil, "Invalid import id",
			"The id has the form %s, unlike %q. A catalog is not part of it: set the catalog in the provider.",
			strings.Join(i, "."), strings.Join(names, "."))
		return catalog.Key{}, ps
	}
	return catalog.TableKey(names[0], strings.Join(names[1:], "")), ps
}

func checkCatalog(ctx context.Context, session *lifecycle.Session, wanted string, ps *problem.List) {
	if c, ok := session.Connect(ctx, ps); ok && wanted != "" && !catalog.SameName(wanted, c.Catalog) {
		checks.OtherCatalog.Errorf(ps, nil, "The identity belongs to another catalog",
			"The identity names the catalog %q, and this provider works in %q. Import the object through a provider whose catalog is %[1]q.",
			wanted, c.Catalog)
	}
}
