package tfemr

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/emr"
	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/tfvalue"
)

// classificationsAttribute declares a third level only to refuse it with the reason, and not as a misspelt key.
func classificationsAttribute() schema.Attribute {
	level := func(description string, nested schema.Attribute) schema.Attribute {
		attributes := map[string]schema.Attribute{
			"classification": attribute.RequiredText("The classification's name, such as `spark-env`."),
			"properties":     attribute.OptionalTextMap("The classification's properties. Defaults to none."),
		}
		if nested != nil {
			attributes["configurations"] = nested
		}
		return schema.ListNestedAttribute{MarkdownDescription: description, Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: attributes}}
	}
	return level("The settings of configuration files other than `spark-defaults`, in order. Defaults to none."+emrReplaces,
		level("The classifications that are nested in this classification, such as `export`. Defaults to none.",
			level("A third level of classifications is not supported, and is an error. Defaults to none.", nil)))
}

type emrClassificationModel struct {
	Classification types.String      `tfsdk:"classification"`
	Properties     map[string]string `tfsdk:"properties"`
}

type emrOuterClassificationModel struct {
	emrClassificationModel
	Configurations []*emrInnerClassificationModel `tfsdk:"configurations"`
}

type emrInnerClassificationModel struct {
	emrClassificationModel
	Configurations []*emrClassificationModel `tfsdk:"configurations"`
}

func (m *emrOuterClassificationModel) classification() emr.Classification {
	if m == nil {
		return emr.Classification{Name: clientconfig.Unknown}
	}
	c := m.emrClassificationModel.classification()
	for _, inner := range m.Configurations {
		c.Nested = append(c.Nested, inner.classification())
	}
	return c
}

func (m *emrInnerClassificationModel) classification() emr.Classification {
	if m == nil {
		return emr.Classification{Name: clientconfig.Unknown}
	}
	return m.emrClassificationModel.classification()
}

func (m emrClassificationModel) classification() emr.Classification {
	return emr.Classification{Name: m.Classification.ValueString(), Properties: m.Properties}
}

func newClassificationModel(c emr.Classification) emrClassificationModel {
	return emrClassificationModel{tfvalue.TextOrNull(c.Name), emrMapOrNull(c.Properties)}
}

func (m *jobTemplateModel) setClassifications(classifications []emr.Classification) error {
	for _, c := range classifications {
		outer := &emrOuterClassificationModel{emrClassificationModel: newClassificationModel(c)}
		for _, inner := range c.Nested {
			if len(inner.Nested) > 0 {
				return fmt.Errorf("its classification %s is nested more than two deep, which the classifications attribute cannot hold", c.Name)
			}
			outer.Configurations = append(outer.Configurations, &emrInnerClassificationModel{emrClassificationModel: newClassificationModel(inner)})
		}
		m.Classifications = append(m.Classifications, outer)
	}
	return nil
}

func (m jobTemplateModel) checkDepth() problem.List {
	var p problem.List
	for i, outer := range m.Classifications {
		if outer == nil {
			continue
		}
		for j, inner := range outer.Configurations {
			if inner != nil && len(inner.Configurations) > 0 {
				jobcheck.Classification.Errorf(&p, problem.Path{"classifications", i, "configurations", j, "configurations"}, "Classification too deep",
					"Only two levels of classifications are sent to AWS, so the job would run without this classification. "+
						"Move its properties up, or remove it.")
			}
		}
	}
	return p
}
