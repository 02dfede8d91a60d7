package clientconfig

import (
	"fmt"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

const (
	keyNameservices       = "dfs.nameservices"
	prefixNameNodes       = "dfs.ha.namenodes."
	prefixNameNodeAddress = "dfs.namenode.rpc-address."
	prefixFailoverProxy   = "dfs.client.failover.proxy.provider."

	configuredFailoverProxy = "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider"
)

// HDFS describes file systems whose name nodes stand in for each other.
type HDFS struct {
	// Nameservices gives the host:port of each nameservice's name nodes.
	Nameservices     map[string][]string
	ServicePrincipal string
}

var (
	nameserviceForm = NewForm(`[a-zA-Z0-9]([a-zA-Z0-9.-]*[a-zA-Z0-9])?`,
		"a nameservice that can stand as the host of a URI: letters, digits, inner hyphens and dots")
	hdfsAuthority = regexp.MustCompile(`\bhdfs://([\w.-]+)(:\d+)?(?:[/,\s]|$)`)
)

func (h HDFS) properties() settings {
	names := keysInOrder(h.Nameservices)
	properties := givenOnly(settings{keyNameservices: strings.Join(names, ","), "dfs.namenode.kerberos.principal": h.ServicePrincipal})
	for _, name := range names {
		var ids []string
		for i, address := range h.Nameservices[name] {
			ids = append(ids, fmt.Sprint("nn", i+1))
			properties[prefixNameNodeAddress+name+"."+ids[i]] = address
		}
		properties[prefixNameNodes+name] = strings.Join(ids, ",")
		properties[prefixFailoverProxy+name] = configuredFailoverProxy
	}
	return properties
}

func (h HDFS) check(p *problem.List) {
	CheckOptionalForm(p, problem.Path{"hdfs", "service_principal"}, h.ServicePrincipal, servicePrincipalForm)
	for _, name := range keysInOrder(h.Nameservices) {
		at, addresses := problem.Path{"hdfs", "nameservices", problem.MapKey(name)}, h.Nameservices[name]
		CheckForm(p, at, name, nameserviceForm)
		if len(slices.Compact(slices.Sorted(slices.Values(addresses)))) < 2 && !slices.ContainsFunc(addresses, HasUnknown) {
			jobcheck.Nameservice.Errorf(p, at, "Too few name nodes", "A nameservice has two or more name nodes. "+
				"With a single name node, write locations as hdfs://host:8020/path.")
		}
		for i, address := range addresses {
			checkNameNode(p, at.To(i), address)
		}
	}
}

func checkNameNode(p *problem.List, at problem.Path, address string) {
	if IsOpaque(address) {
		return
	}
	host, port, _ := net.SplitHostPort(address)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		jobcheck.Nameservice.Errorf(p, at, "Invalid name node", "%s must be a host and a port, such as nn-a.internal:8020, but is %.100q.", at, address)
		return
	}
	CheckHost(p, at, host)
}

// A writtenLocation is an argument that may hold locations.
type writtenLocation struct {
	at   problem.Path
	text string
}

func (r *renderer) writtenLocations() []writtenLocation {
	found := []writtenLocation{{problem.Path{"metastore", "warehouse_dir"}, r.Metastore.WarehouseDir}}
	for i, file := range r.Spark.Files {
		found = append(found, writtenLocation{problem.Path{"spark", "files", i}, file})
	}
	for i, jar := range r.Spark.Jars {
		found = append(found, writtenLocation{problem.Path{"spark", "jars", i}, jar})
	}
	for _, key := range keysInOrder(r.Spark.Conf) {
		found = append(found, writtenLocation{problem.Path{"spark", "conf", problem.MapKey(key)}, r.Spark.Conf[key]})
	}
	for _, key := range keysInOrder(r.HiveProperties) {
		found = append(found, writtenLocation{problem.Path{"hive_properties", problem.MapKey(key)}, r.HiveProperties[key]})
	}
	if r.Beam != nil {
		found = append(found, writtenLocation{problem.Path{"beam", "keytab_copy"}, r.Beam.KeytabCopy})
	}
	return found
}

// checkNameservices looks at Spark's settings, where those written by hand have joined the rendered ones.
func (r *renderer) checkNameservices(spark settings) {
	listed := spark[SparkHadoopPrefix+keyNameservices]
	if _, unknownKeys := spark[Unknown]; unknownKeys || IsOpaque(listed) || spark[SparkHadoopPrefix+Unknown] != "" {
		return
	}
	names := commaList(listed)
	for _, name := range names {
		if _, rendered := r.HDFS.Nameservices[name]; rendered {
			continue
		}
		if missing := missingNameserviceKeys(spark, name); len(missing) > 0 {
			jobcheck.Nameservice.Errorf(r.problems, problem.Path{"hdfs"}, "Incomplete nameservice", "The nameservice %s lacks %s. Describe it in hdfs.nameservices, "+
				"which renders every key.", name, strings.Join(missing, ", "))
		}
	}
	for _, location := range r.writtenLocations() {
		for _, match := range hdfsAuthority.FindAllStringSubmatch(location.text, -1) {
			checkHDFSAuthority(r.problems, location.at, match[1], match[2], names)
		}
	}
}

func checkHDFSAuthority(p *problem.List, at problem.Path, host, port string, nameservices []string) {
	const advice = "%s is on hdfs://%s, which has no port and is not in hdfs.nameservices. " +
		"Add its name nodes there, or, if it is a host, add the port."
	switch known := slices.Contains(nameservices, host); {
	case known && port != "":
		jobcheck.Nameservice.Errorf(p, at, "Port on a nameservice", "%s is a nameservice, which has no port of its own. Remove %s.", host, port)
	case known || port != "" || strings.Contains(host, "."):
	case len(nameservices) > 0:
		jobcheck.Nameservice.Errorf(p, at, "Unknown nameservice", advice, at, host)
	default:
		// The cluster's own hdfs-site.xml may describe it.
		jobcheck.Nameservice.Warnf(p, at, "Unknown nameservice", advice, at, host)
	}
}

func missingNameserviceKeys(spark settings, name string) []string {
	ids := spark[SparkHadoopPrefix+prefixNameNodes+name]
	keys := []string{prefixNameNodes + name, prefixFailoverProxy + name}
	if !IsOpaque(ids) {
		for _, id := range commaList(ids) {
			keys = append(keys, prefixNameNodeAddress+name+"."+id)
		}
	}
	return slices.DeleteFunc(keys, func(key string) bool { return spark[SparkHadoopPrefix+key] != "" })
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}
