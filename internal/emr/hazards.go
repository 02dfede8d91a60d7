package emr

import (
	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

// Hazards finds what AWS would store, though a run of it could not do as the template says, or would risk data or a password.
// Unlike the errors of [Spec.Check], these refuse only a new template. One that exists gets warnings.
func (s Spec) Hazards() (p problem.List) {
	at, parameters := s.commandLine()
	options, _ := parseOptions(parameters) // checkCommandLine reports a failure.
	for i, o := range options {
		switch {
		case o.name == "" && !clientconfig.IsOpaque(o.value):
			jobcheck.CommandLine.Errorf(&p, at, "Stray word", "In %s, item %d belongs to no option, so spark-submit would take it for the application. "+
				"Quote a value that holds spaces, and put the application's own arguments in arguments.", at, i+1)
		case o.name == "--properties-file" && len(s.wiring()) > 0:
			jobcheck.ConflictingSetting.Errorf(&p, at, "Metastore wiring overridden",
				"Spark reads a --properties-file in place of spark-defaults, which holds the metastore's settings. Move its properties to spark_conf.")
		}
	}
	for i, c := range s.Classifications {
		if advice, onEC2 := ec2Classifications[c.Name]; onEC2 {
			jobcheck.Classification.Errorf(&p, attribute("classifications", i, "classification"), "Classification of EMR on EC2",
				"EMR on EKS has no %s classification. %s", c.Name, advice)
		}
	}
	s.checkWarehouse(&p)
	s.checkDatabaseTLS(&p)
	return p
}
