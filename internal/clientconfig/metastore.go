// Package clientconfig holds one description of a metastore and renders it for the engines that
// use it. It does no I/O.
package clientconfig

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Defaults of the modes that speak Thrift.
const (
	DefaultThriftPort     = 9083
	DefaultService        = "hive-metastore"
	DefaultClusterDomain  = "cluster.local"
	DefaultStartupSeconds = 180
)

// Hive's names for the settings that select a metastore.
const (
	KeyURIs          = "hive.metastore.uris"
	KeyConnectionURL = "javax.jdo.option.ConnectionURL"
	KeyClientFactory = "hive.metastore.client.factory.class"
)

// KeyRetryDelay is the pause between two tries to reach a sidecar. A job may set another.
const KeyRetryDelay = "hive.metastore.client.connect.retry.delay"

const (
	keyConnectRetries = "hive.metastore.connect.retries"
	keyGlueRegion     = "aws.region"
	keyGlueCatalog    = "hive.metastore.glue.catalogid"

	glueClientFactory = "com.amazonaws.glue.catalog.metastore.AWSGlueDataCatalogHiveClientFactory"
)

// Metastore says how a client reaches a metastore. Exactly one of the modes is set.
// Throughout, a field's zero value stands for its default.
type Metastore struct {
	WarehouseDir string
	// HiveSupportInCode leaves it to the job to call enableHiveSupport.
	HiveSupportInCode bool

	Thrift     *Thrift
	JDBC       *JDBC
	EKSService *EKSService
	Sidecar    *Sidecar
	Glue       *Glue
}

// Thrift is a metastore server, or several that share a database.
type Thrift struct {
	URIs []string
}

// EKSService is a metastore server behind a Kubernetes service in the job's own cluster.
type EKSService struct {
	Service       string
	Namespace     string
	Port          int
	ClusterDomain string
}

// Sidecar is a metastore server inside the pod of Spark's driver.
type Sidecar struct {
	PodTemplateFile string
	Port            int
	StartupSeconds  int
}

// Glue is the AWS Glue Data Catalog, reached through the client that EMR ships.
type Glue struct {
	CatalogID string
	// Region is set only for the provider's own catalog. Without it a client uses the region that it runs in.
	Region string
}

// URIs returns the Thrift addresses. The jdbc and glue modes have none.
func (m Metastore) URIs() []string {
	switch {
	case m.Thrift != nil:
		return m.Thrift.URIs
	case m.EKSService != nil:
		s := m.EKSService
		host := fmt.Sprintf("%s.%s.svc.%s",
			cmp.Or(s.Service, DefaultService), s.Namespace, cmp.Or(s.ClusterDomain, DefaultClusterDomain))
		return []string{thriftURI(host, s.Port)}
	case m.Sidecar != nil:
		return []string{thriftURI("localhost", m.Sidecar.Port)}
	}
	return nil
}

func thriftURI(host string, port int) string {
	return "thrift://" + host + ":" + numberText(port, DefaultThriftPort)
}

// HiveProperties returns the mode's settings as hive-site.xml spells them. The warehouse is not
// among them, because engines differ in the key that they read it from.
func (m Metastore) HiveProperties() map[string]string {
	if m.JDBC != nil {
		return m.JDBC.hiveProperties()
	}
	properties := map[string]string{}
	if uris := m.URIs(); len(uris) > 0 {
		properties[KeyURIs] = strings.Join(uris, ",")
	}
	if m.Sidecar != nil {
		// Both containers start at once, and by default the client gives up after three seconds.
		properties[keyConnectRetries] = numberText(m.Sidecar.StartupSeconds, DefaultStartupSeconds)
		properties[KeyRetryDelay] = "1s"
	}
	if m.Glue != nil {
		properties[KeyClientFactory] = glueClientFactory
		setIfGiven(properties, keyGlueCatalog, m.Glue.CatalogID)
		setIfGiven(properties, keyGlueRegion, m.Glue.Region)
	}
	return properties
}

func setIfGiven(properties map[string]string, key, value string) {
	if value != "" {
		properties[key] = value
	}
}

func numberText(number, byDefault int) string {
	if number == UnknownNumber {
		return Unknown
	}
	return strconv.Itoa(cmp.Or(number, byDefault))
}
