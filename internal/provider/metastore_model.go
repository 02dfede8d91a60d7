package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/clientconfig"
)

// metastoreModel is the value of metastoreAttributes. It cannot hold unknown lists or objects,
// so a configuration is read into it through readWithStandIns.
type metastoreModel struct {
	WarehouseDir      types.String              `tfsdk:"warehouse_dir"`
	EnableHiveSupport types.Bool                `tfsdk:"enable_hive_support"`
	Thrift            *metastoreThriftModel     `tfsdk:"thrift"`
	JDBC              *metastoreJDBCModel       `tfsdk:"jdbc"`
	EKSService        *metastoreEKSServiceModel `tfsdk:"eks_service"`
	Sidecar           *metastoreSidecarModel    `tfsdk:"sidecar"`
	Glue              *metastoreGlueModel       `tfsdk:"glue"`
}

type metastoreThriftModel struct {
	URIs []string `tfsdk:"uris"`
}

type metastoreJDBCModel struct {
	Engine         types.String          `tfsdk:"engine"`
	Host           types.String          `tfsdk:"host"`
	Port           types.Int64           `tfsdk:"port"`
	Database       types.String          `tfsdk:"database"`
	Username       types.String          `tfsdk:"username"`
	Options        map[string]string     `tfsdk:"options"`
	DriverClass    types.String          `tfsdk:"driver_class"`
	DriverJar      types.String          `tfsdk:"driver_jar"`
	PasswordSecret *metastoreSecretModel `tfsdk:"password_secret"`
}

type metastoreSecretModel struct {
	Name      types.String `tfsdk:"name"`
	Form      types.String `tfsdk:"form"`
	Key       types.String `tfsdk:"key"`
	MountPath types.String `tfsdk:"mount_path"`
}

type metastoreEKSServiceModel struct {
	Service       types.String `tfsdk:"service"`
	Namespace     types.String `tfsdk:"namespace"`
	Port          types.Int64  `tfsdk:"port"`
	ClusterDomain types.String `tfsdk:"cluster_domain"`
}

type metastoreSidecarModel struct {
	PodTemplateFile types.String `tfsdk:"pod_template_file"`
	Port            types.Int64  `tfsdk:"port"`
	StartupSeconds  types.Int64  `tfsdk:"startup_timeout_seconds"`
}

type metastoreGlueModel struct {
	CatalogID types.String `tfsdk:"catalog_id"`
}

// description converts the model; that of a null attribute is nil.
func (m *metastoreModel) description() *clientconfig.Metastore {
	if m == nil {
		return nil
	}
	d := &clientconfig.Metastore{
		WarehouseDir:      m.WarehouseDir.ValueString(),
		HiveSupportInCode: m.EnableHiveSupport.Equal(types.BoolValue(false)),
	}
	if m.Thrift != nil {
		d.Thrift = &clientconfig.Thrift{URIs: m.Thrift.URIs}
	}
	if m.JDBC != nil {
		d.JDBC = m.JDBC.description()
	}
	if s := m.EKSService; s != nil {
		d.EKSService = &clientconfig.EKSService{
			Service:       s.Service.ValueString(),
			Namespace:     s.Namespace.ValueString(),
			Port:          int(s.Port.ValueInt64()),
			ClusterDomain: s.ClusterDomain.ValueString(),
		}
	}
	if s := m.Sidecar; s != nil {
		d.Sidecar = &clientconfig.Sidecar{
			PodTemplateFile: s.PodTemplateFile.ValueString(),
			Port:            int(s.Port.ValueInt64()),
			StartupSeconds:  int(s.StartupSeconds.ValueInt64()),
		}
	}
	if m.Glue != nil {
		d.Glue = &clientconfig.Glue{CatalogID: m.Glue.CatalogID.ValueString()}
	}
	return d
}

func (m *metastoreJDBCModel) description() *clientconfig.JDBC {
	j := &clientconfig.JDBC{
		Engine:      m.Engine.ValueString(),
		Host:        m.Host.ValueString(),
		Port:        int(m.Port.ValueInt64()),
		Database:    m.Database.ValueString(),
		Username:    m.Username.ValueString(),
		Options:     m.Options,
		DriverClass: m.DriverClass.ValueString(),
		DriverJar:   m.DriverJar.ValueString(),
	}
	if s := m.PasswordSecret; s != nil {
		j.Password = &clientconfig.PasswordSecret{
			Name:      s.Name.ValueString(),
			Form:      s.Form.ValueString(),
			Key:       s.Key.ValueString(),
			MountPath: s.MountPath.ValueString(),
		}
	}
	return j
}

// newMetastoreModel is the reverse of description. Whatever is at its default becomes null.
func newMetastoreModel(d *clientconfig.Metastore) *metastoreModel {
	if d == nil {
		return nil
	}
	m := &metastoreModel{WarehouseDir: textOrNull(d.WarehouseDir)}
	if d.HiveSupportInCode {
		m.EnableHiveSupport = types.BoolValue(false)
	}
	if d.Thrift != nil {
		m.Thrift = &metastoreThriftModel{URIs: d.Thrift.URIs}
	}
	if d.JDBC != nil {
		m.JDBC = newMetastoreJDBCModel(d.JDBC)
	}
	if s := d.EKSService; s != nil {
		m.EKSService = &metastoreEKSServiceModel{
			Service:       textOrNull(s.Service),
			Namespace:     textOrNull(s.Namespace),
			Port:          numberOrNull(s.Port),
			ClusterDomain: textOrNull(s.ClusterDomain),
		}
	}
	if s := d.Sidecar; s != nil {
		m.Sidecar = &metastoreSidecarModel{
			PodTemplateFile: textOrNull(s.PodTemplateFile),
			Port:            numberOrNull(s.Port),
			StartupSeconds:  numberOrNull(s.StartupSeconds),
		}
	}
	if d.Glue != nil {
		m.Glue = &metastoreGlueModel{CatalogID: textOrNull(d.Glue.CatalogID)}
	}
	return m
}

func newMetastoreJDBCModel(j *clientconfig.JDBC) *metastoreJDBCModel {
	m := &metastoreJDBCModel{
		Engine:      textOrNull(j.Engine),
		Host:        textOrNull(j.Host),
		Port:        numberOrNull(j.Port),
		Database:    textOrNull(j.Database),
		Username:    textOrNull(j.Username),
		Options:     j.Options,
		DriverClass: textOrNull(j.DriverClass),
		DriverJar:   textOrNull(j.DriverJar),
	}
	if s := j.Password; s != nil {
		m.PasswordSecret = &metastoreSecretModel{
			Name:      textOrNull(s.Name),
			Form:      textOrNull(s.Form),
			Key:       textOrNull(s.Key),
			MountPath: textOrNull(s.MountPath),
		}
	}
	return m
}

func textOrNull(text string) types.String {
	if text == "" {
		return types.StringNull()
	}
	return types.StringValue(text)
}

func numberOrNull(number int) types.Int64 {
	if number == 0 {
		return types.Int64Null()
	}
	return types.Int64Value(int64(number))
}
