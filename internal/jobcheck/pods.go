package jobcheck

// These checks look at the pod template that runs a metastore beside Spark's driver.
var (
	// PodField finds a field of `base` that makes EMR fail the job, such as the pod's `serviceAccountName` or the driver container's
	// `image`. A `restartPolicy` gives a warning.
	PodField = waivable("pod_field")

	// PodName finds a volume, container, mount path or variable that EMR reserves, or that the pod would have twice.
	PodName = waivable("pod_name")

	// SidecarResources finds a quantity that is probably in the wrong unit for Kubernetes. That means less than 32 MiB of memory, as in
	// `512m` or `512`, or a thousand CPUs or more, as in `2Gi`.
	SidecarResources = waivable("sidecar_resources")

	// SidecarEngine finds PostgreSQL or MariaDB together with the command of AWS's sample image. That image has only MySQL's driver.
	SidecarEngine = advisory("sidecar_engine")

	// VariableCycle finds an environment variable that refers to itself. Kubernetes leaves such a reference as plain text.
	VariableCycle = advisory("variable_cycle")
)
