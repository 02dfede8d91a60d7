package clientconfig

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

// oozieFlags are the options that Oozie always adds on YARN, where they would override the same
// setting in a --conf. Oozie merges only the options.
var oozieFlags = settings{sparkFiles: "--files", "spark.archives": "--archives"}

var (
	// Oozie 5 splits <spark-opts> before whatever looks like an option, also within a word or within quotes.
	oozieOptionStart = regexp.MustCompile(`--[a-zA-Z0-9.]`)
	// It then trims each part, and takes the quotes off a part of this form.
	oozieQuotedPart = regexp.MustCompile(`^(?:[a-zA-Z0-9.]+=)?"[^"]+"$`)

	oozieVariable = regexp.MustCompile(`\$\{[^}$ ]+\}`)
	// An engineVariable is one that Hadoop or Spark fills in, such as ${env.NAME} or ${system:name}.
	engineVariable = regexp.MustCompile(`\$\{(?:env\.|spark\.|\w+:)[^}$ ]+\}`)
)

// oozieSubstitutions is how many variables Oozie fills in before it gives up, by default.
const oozieSubstitutions = 20

// oozieSparkOptions writes the job's property for <spark-opts>. Its variables may name the job's other properties.
func (r *renderer) oozieSparkOptions(spark, job settings) string {
	keys := keysInOrder(spark)
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(variableRank(spark[a], job), variableRank(spark[b], job)) })

	var options []string
	stoppedAt := ""
	for _, key := range keys {
		option, argument := "--conf", key+"="+spark[key]
		if flag := oozieFlags[key]; flag != "" && spark[key] != "" {
			option, argument = flag, spark[key]
		}
		filled := fillIn(argument, job)
		r.checkFitsOozie(key, filled)
		stoppedAt = r.checkVariableOrder(key, argument, stoppedAt, job)
		if strings.ContainsAny(filled, " \t") && !strings.Contains(filled, `"`) {
			argument = `"` + argument + `"`
		}
		options = append(options, option+" "+argument)
	}

	// Oozie pastes the text into the workflow's XML, and escapes it only if it is not well-formed. So &amp; or <a/> would be read as markup.
	text := strings.Join(options, " ")
	if strings.ContainsAny(fillIn(text, job), "<&") {
		return "<![CDATA[" + strings.ReplaceAll(text, "]]>", "]]]]>&gt;<![CDATA[") + "]]>"
	}
	return text
}

// variableRank orders the settings, since Oozie fills in no variable after the first one that it does not know. First come those
// whose variables the job's properties have, then those whose variables a coordinator or the command line may add, and last the engines' own.
func variableRank(value string, job settings) int {
	switch filled := fillIn(value, job); {
	case engineVariable.MatchString(filled):
		return 2
	case oozieVariable.MatchString(filled):
		return 1
	}
	return 0
}

// fillIn replaces the variables that name a property of the job.
func fillIn(text string, job settings) string {
	for range oozieSubstitutions {
		filled := oozieVariable.ReplaceAllStringFunc(text, func(variable string) string {
			if value, known := job[variableName(variable)]; known {
				return value
			}
			return variable
		})
		// The length stops properties that refer to each other, which Oozie itself refuses.
		if filled == text || len(filled) > 1<<20 {
			break
		}
		text = filled
	}
	return text
}

func variableName(variable string) string {
	return variable[len("${") : len(variable)-len("}")]
}

// checkVariableOrder refuses a variable of the job's that follows one of an engine's. It returns the first of those so far.
func (r *renderer) checkVariableOrder(key, argument, stoppedAt string, job settings) string {
	for _, variable := range oozieVariable.FindAllString(argument, -1) {
		if _, known := job[variableName(variable)]; known && stoppedAt != "" {
			jobcheck.EngineSupport.Errorf(r.problems, problem.Path{"oozie"}, "Variable that Oozie would not fill in",
				"Oozie fills in no variable after %s, which it does not know, so %s would keep %s as it stands. Write that value into the setting.",
				stoppedAt, key, variable)
		}
		stoppedAt = cmp.Or(stoppedAt, engineVariable.FindString(fillIn(variable, job)))
	}
	return stoppedAt
}

// checkFitsOozie never quotes the argument, which may hold a secret.
func (r *renderer) checkFitsOozie(key, argument string) {
	var cause string
	switch {
	case oozieOptionStart.MatchString(argument):
		cause = `holds "--" before a letter, a digit or a dot, where Oozie would begin a new option`
	case strings.ContainsAny(argument, "\r\n\u0085\u2028\u2029"):
		cause = "holds a line break, which <spark-opts> cannot carry"
	case oozieQuotedPart.MatchString(argument):
		cause = "stands in double quotes, which Oozie would remove"
	case strings.Contains(argument, `"`) && strings.Trim(argument, " \t") != argument:
		cause = "holds a double quote and ends in white space, which Oozie would remove"
	default:
		return
	}
	jobcheck.EngineSupport.Errorf(r.problems, problem.Path{"oozie"}, "Setting does not fit Oozie",
		"%s %s. Leave the setting out here, and put it in a spark-defaults.conf that the action names in <file>.", key, cause)
}
