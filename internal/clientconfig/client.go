package clientconfig

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

// Client is a Metastore with all else that its clients need. Hadoop's site files and Spark's
// settings are always rendered from it, and each other engine's if its field is set.
type Client struct {
	Metastore      Metastore
	Wire           Wire
	Kerberos       *Kerberos
	TLS            *TLS
	HDFS           HDFS
	HiveProperties map[string]string

	Spark           Spark
	ServerlessSpark *ServerlessSpark
	Beam            *Beam
	Oozie           *Oozie
	Trino           *Trino
	Flink           *Flink

	// Secrets is nil where the result is stored.
	Secrets *Secrets
}

// Wire is how a metastore's Thrift differs from the default.
type Wire struct {
	Framed   bool
	Compact  bool
	HTTPPath string // empty unless Thrift travels over HTTP
	Catalog  string
}

// Kerberos names the metastore, and optionally the client that logs in from a keytab.
type Kerberos struct {
	ServicePrincipal string
	Protection       string
	Principal        string
	Keytab           string
}

// TLS says whom a client trusts. Without a trust store it is the JVM's own authorities.
type TLS struct {
	TruststorePath string
	TruststoreType string
}

// Secrets are the values that no stored configuration may hold.
type Secrets struct {
	DatabasePassword             string
	TruststorePassword           string
	HiveServerTruststorePassword string
	ObjectStores                 map[string]ObjectStoreKeys
}

// Rendered is a Client in each engine's dialect. What was not asked for is empty.
type Rendered struct {
	HiveSiteXML string
	CoreSiteXML string
	HDFSSiteXML string

	SparkProperties  map[string]string
	SparkDefaults    string
	SparkSubmitArgs  []string
	SparkSubmitShell string

	ServerlessSparkConfig map[string]string

	BeamProperties      map[string]string
	BeamSparkSubmitArgs []string

	OozieJobProperties  string
	OozieCredentialsXML string
	OozieCred           string

	TrinoProperties  map[string]string
	TrinoCatalogFile string

	FlinkCatalogOptions map[string]string
	FlinkCatalogSQL     string
	FlinkProperties     map[string]string
}

// A renderer checks a Client while it renders it, since many mistakes show only in the result.
type renderer struct {
	Client
	problems *problem.List
	out      Rendered
}

// Render returns the configurations, which are usable only if no problem is an error.
func (c Client) Render() (Rendered, problem.List) {
	r := &renderer{Client: c, problems: new(problem.List)}
	r.checkConnection()
	r.checkSecrets()

	hive := r.hiveSite()
	r.out.HiveSiteXML = siteXML(union(hive, givenOnly(settings{KeyWarehouseDir: c.Metastore.WarehouseDir})))
	r.out.CoreSiteXML = siteXML(c.Kerberos.hadoopProperties())
	r.out.HDFSSiteXML = siteXML(c.HDFS.properties())

	hadoop := union(hive)
	r.addRendered(hadoop, problem.Path{"hdfs"}, c.HDFS.properties())
	spark := r.sparkProperties(hadoop)
	r.checkNameservices(spark)
	r.out.SparkProperties = union(spark, r.sparkLogin())
	r.out.SparkDefaults = javaProperties(r.out.SparkProperties)
	r.out.SparkSubmitArgs = sparkSubmitArgs(r.out.SparkProperties)
	r.out.SparkSubmitShell = shellquote.Join(r.out.SparkSubmitArgs...)

	r.renderServerlessSpark(spark)
	r.checkDatabaseTLS()
	r.renderBeam(hadoop)
	r.renderOozie(spark)
	r.renderTrino()
	r.renderFlink()
	return r.out, *r.problems
}

// KeyWarehouseDir is Hive's name for the directory of new databases.
const KeyWarehouseDir = "hive.metastore.warehouse.dir"

const (
	keyServicePrincipal = "hive.metastore.kerberos.principal"
	keyProtection       = "hadoop.rpc.protection"
)

// hiveSite returns what any Hive client needs, apart from the warehouse.
func (r *renderer) hiveSite() settings {
	properties := union(r.Metastore.HiveProperties(), r.Wire.hiveProperties(), r.Kerberos.hadoopProperties())
	if r.Kerberos != nil && r.Metastore.URIs() != nil {
		properties["hive.metastore.sasl.enabled"] = "true"
		properties[keyServicePrincipal] = r.Kerberos.ServicePrincipal
	}
	if r.TLS != nil {
		properties["hive.metastore.use.SSL"] = "true"
		setIfGiven(properties, "hive.metastore.truststore.path", r.TLS.TruststorePath)
		setIfGiven(properties, "hive.metastore.truststore.type", r.TLS.TruststoreType)
		setIfGiven(properties, "hive.metastore.truststore.password", r.secrets().TruststorePassword)
	}
	setIfGiven(properties, KeyConnectionPassword, r.secrets().DatabasePassword)
	if _, ok := r.HiveProperties[KeyWarehouseDir]; ok {
		jobcheck.ConflictingSetting.Errorf(r.problems, problem.Path{"hive_properties", problem.MapKey(KeyWarehouseDir)}, "Setting has an argument",
			"Spark would ignore %s. Set metastore.warehouse_dir, which reaches each engine under the key that it reads.", KeyWarehouseDir)
	}
	for _, key := range keysInOrder(r.HiveProperties) {
		if strings.HasPrefix(key, SparkHadoopPrefix) {
			jobcheck.DroppedProperty.Errorf(r.problems, problem.Path{"hive_properties", problem.MapKey(key)}, "Spark's prefix on a Hive setting",
				"Hive would not know %s, and Spark would get the prefix twice. Remove %q.", key, SparkHadoopPrefix)
		}
	}
	r.addFree(properties, problem.Path{"hive_properties"}, r.HiveProperties)
	return properties
}

func (w Wire) hiveProperties() settings {
	properties := givenOnly(settings{
		"hive.metastore.client.thrift.http.path": w.HTTPPath,
		"metastore.catalog.default":              w.Catalog,
	})
	if w.Framed {
		properties["hive.metastore.thrift.framed.transport.enabled"] = "true"
	}
	if w.Compact {
		properties["hive.metastore.thrift.compact.protocol.enabled"] = "true"
	}
	if w.HTTPPath != "" {
		properties["hive.metastore.client.thrift.transport.mode"] = "http"
	}
	return properties
}

func (k *Kerberos) hadoopProperties() settings {
	if k == nil {
		return nil
	}
	return givenOnly(settings{"hadoop.security.authentication": "kerberos", keyProtection: k.Protection})
}

func (r *renderer) secrets() Secrets {
	return *cmp.Or(r.Secrets, &Secrets{})
}

// keytab returns the client's keytab, or "" if it logs in from a ticket cache or not at all.
func (r *renderer) keytab() string {
	return cmp.Or(r.Kerberos, &Kerberos{}).Keytab
}

type settings = map[string]string

// union returns a new map in which later settings win.
func union(all ...settings) settings {
	merged := settings{}
	for _, some := range all {
		maps.Copy(merged, some)
	}
	return merged
}

func givenOnly(properties settings) settings {
	maps.DeleteFunc(properties, func(_, value string) bool { return value == "" })
	return properties
}

func keysInOrder[V any](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}

// listSeparators holds the settings to which several sources each add their items.
var listSeparators = settings{
	SparkJars: ",", sparkFiles: ",", SparkExtensions: ",", sparkPyFiles: ",", analyticsLibrarySets: ",",
	sparkDriverJavaOptions: " ", sparkExecutorJavaOptions: " ",
}

// appendItems adds to a list setting the items that it lacks.
func appendItems(properties settings, key string, items ...string) {
	separator := listSeparators[key]
	for _, item := range items {
		switch current := properties[key]; {
		case item == "" || slices.Contains(strings.Split(current, separator), item):
		case current == "":
			properties[key] = item
		default:
			properties[key] = current + separator + item
		}
	}
}
