package emr

import (
	"cmp"
	"maps"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrcontainers"
	"github.com/aws/aws-sdk-go-v2/service/emrcontainers/types"
)

func (t Template) createInput() *emrcontainers.CreateJobTemplateInput {
	data := &types.JobTemplateData{
		ExecutionRoleArn:       aws.String(t.ExecutionRoleARN),
		ReleaseLabel:           aws.String(t.ReleaseLabel),
		JobDriver:              &types.JobDriver{},
		ConfigurationOverrides: t.overrides(),
		JobTags:                nilIfEmpty(t.JobTags),
	}
	if submit := t.SparkSubmit; submit != nil {
		data.JobDriver.SparkSubmitJobDriver = &types.SparkSubmitJobDriver{
			EntryPoint:            aws.String(submit.EntryPoint),
			EntryPointArguments:   submit.Arguments,
			SparkSubmitParameters: optional(oneLine(submit.Parameters)),
		}
	}
	if sql := t.SparkSQL; sql != nil {
		data.JobDriver.SparkSqlJobDriver = &types.SparkSqlJobDriver{
			EntryPoint:         optional(sql.EntryPoint),
			SparkSqlParameters: optional(oneLine(sql.Parameters)),
		}
	}
	parameters := map[string]types.TemplateParameterConfiguration{}
	for name, parameter := range t.Parameters {
		parameters[name] = types.TemplateParameterConfiguration{
			Type:         types.TemplateParameterDataType(cmp.Or(parameter.Type, TypeString)),
			DefaultValue: optional(parameter.Default),
		}
	}
	data.ParameterConfiguration = nilIfEmpty(parameters)

	// The SDK makes one client token for the call and all its retries, so a lost answer leaves no duplicate.
	return &emrcontainers.CreateJobTemplateInput{
		Name:            aws.String(t.Name),
		KmsKeyArn:       optional(t.KMSKeyARN),
		Tags:            nilIfEmpty(t.Tags),
		JobTemplateData: data,
	}
}

func (t Template) overrides() *types.ParametricConfigurationOverrides {
	classifications := t.Classifications
	if len(t.SparkProperties) > 0 {
		classifications = append([]Classification{{Name: sparkDefaults, Properties: t.SparkProperties}}, classifications...)
	}
	if len(classifications) == 0 && t.Monitoring == (Monitoring{}) {
		return nil
	}
	return &types.ParametricConfigurationOverrides{
		ApplicationConfiguration: toConfigurations(classifications),
		MonitoringConfiguration:  t.Monitoring.toAPI(),
	}
}

func toConfigurations(classifications []Classification) []types.Configuration {
	var configurations []types.Configuration
	for _, c := range classifications {
		configurations = append(configurations, types.Configuration{
			Classification: aws.String(c.Name),
			Properties:     nilIfEmpty(c.Properties),
			Configurations: toConfigurations(c.Nested),
		})
	}
	return configurations
}

func (m Monitoring) toAPI() *types.ParametricMonitoringConfiguration {
	if m == (Monitoring{}) {
		return nil
	}
	monitoring := &types.ParametricMonitoringConfiguration{PersistentAppUI: optional(m.PersistentAppUI)}
	if m.S3LogURI != "" {
		monitoring.S3MonitoringConfiguration = &types.ParametricS3MonitoringConfiguration{LogUri: aws.String(m.S3LogURI)}
	}
	if m.LogGroupName != "" {
		monitoring.CloudWatchMonitoringConfiguration = &types.ParametricCloudWatchMonitoringConfiguration{
			LogGroupName:        aws.String(m.LogGroupName),
			LogStreamNamePrefix: optional(m.LogStreamNamePrefix),
		}
	}
	return monitoring
}

func storedFromAPI(template types.JobTemplate) Stored {
	stored := Stored{
		ID:              aws.ToString(template.Id),
		ARN:             aws.ToString(template.Arn),
		DecryptionError: aws.ToString(template.DecryptionError),
	}
	stored.Name = aws.ToString(template.Name)
	stored.KMSKeyARN = aws.ToString(template.KmsKeyArn)
	stored.Tags = template.Tags
	if template.JobTemplateData != nil && stored.DecryptionError == "" {
		stored.readData(*template.JobTemplateData)
	}
	return stored
}

func (t *Template) readData(data types.JobTemplateData) {
	t.ExecutionRoleARN = aws.ToString(data.ExecutionRoleArn)
	t.ReleaseLabel = aws.ToString(data.ReleaseLabel)
	t.JobTags = data.JobTags

	driver := valueOf(data.JobDriver)
	if submit := driver.SparkSubmitJobDriver; submit != nil {
		t.SparkSubmit = &SparkSubmit{
			EntryPoint: aws.ToString(submit.EntryPoint),
			Arguments:  submit.EntryPointArguments,
			Parameters: aws.ToString(submit.SparkSubmitParameters),
		}
	}
	if sql := driver.SparkSqlJobDriver; sql != nil {
		t.SparkSQL = &SparkSQL{EntryPoint: aws.ToString(sql.EntryPoint), Parameters: aws.ToString(sql.SparkSqlParameters)}
	}
	t.Parameters = map[string]Parameter{}
	for name, parameter := range data.ParameterConfiguration {
		t.Parameters[name] = Parameter{Type: string(parameter.Type), Default: aws.ToString(parameter.DefaultValue)}
	}

	overrides := valueOf(data.ConfigurationOverrides)
	t.readClassifications(overrides.ApplicationConfiguration)
	monitoring := valueOf(overrides.MonitoringConfiguration)
	cloudWatch := valueOf(monitoring.CloudWatchMonitoringConfiguration)
	t.Monitoring = Monitoring{
		PersistentAppUI:     aws.ToString(monitoring.PersistentAppUI),
		S3LogURI:            aws.ToString(valueOf(monitoring.S3MonitoringConfiguration).LogUri),
		LogGroupName:        aws.ToString(cloudWatch.LogGroupName),
		LogStreamNamePrefix: aws.ToString(cloudWatch.LogStreamNamePrefix),
	}
}

// readClassifications gathers Spark's properties, wherever in the list they stand.
func (t *Template) readClassifications(configurations []types.Configuration) {
	t.SparkProperties = map[string]string{}
	for _, c := range fromConfigurations(configurations) {
		if c.Name == sparkDefaults {
			maps.Copy(t.SparkProperties, c.Properties)
			c.Properties = nil
			if len(c.Nested) == 0 {
				continue
			}
		}
		t.Classifications = append(t.Classifications, c)
	}
}

func fromConfigurations(configurations []types.Configuration) []Classification {
	var classifications []Classification
	for _, c := range configurations {
		classifications = append(classifications, Classification{
			Name:       aws.ToString(c.Classification),
			Properties: c.Properties,
			Nested:     fromConfigurations(c.Configurations),
		})
	}
	return classifications
}

func optional(value string) *string {
	if value == "" {
		return nil
	}
	return &value
}

func valueOf[T any](pointer *T) (zero T) {
	if pointer == nil {
		return zero
	}
	return *pointer
}

func nilIfEmpty[V any](m map[string]V) map[string]V {
	if len(m) == 0 {
		return nil
	}
	return m
}
