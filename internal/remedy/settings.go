package remedy

// The remedies for a table's settings, and for views.
var (
	UnlistEngines = alike("If no such engine uses the metastore, leave the engine out of the provider's engines.")
	TypesForCSV   = worded(
		`Declare the column as a string, and cast it in a view. Or, if no field is quoted, use format = "text" with "field.delim" = ",". `+
			`If only Spark reads the table, Spark's own CSV reader keeps the types: set "spark.sql.sources.provider" = "csv" in parameters.`,
		"Declare the column as a string, and cast it in a view. "+
			"Or, if no field is quoted, write ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' in place of the serde. "+
			"If only Spark reads the table, Spark's own CSV reader keeps the types: write USING csv.")
	CastInView = alike("Only Spark's own CSV reader keeps the types. " +
		"For the other engines, declare the column as a string, and cast it in a view.")
	HeaderForSpark = worded(
		`Have Spark use its own CSV reader: set "spark.sql.sources.provider" = "csv" in parameters, and header = "true" and sep in serde_parameters.`,
		"Have Spark use its own CSV reader: set 'spark.sql.sources.provider' = 'csv' in TBLPROPERTIES, "+
			"and 'header' = 'true' and 'sep' in SERDEPROPERTIES.")
	NameOutputs = alike("Give each output of the query its column's name, with AS.")
)
