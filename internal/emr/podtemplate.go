package emr

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/problem"
)

const (
	driverContainer = "spark-kubernetes-driver"

	// maxBaseBytes is far above any real pod, and below what Kubernetes can store.
	maxBaseBytes = 1 << 20
)

// What EMR allows in a pod template. Anything else fails the job.
var (
	allowedPodFields = []string{"apiVersion", "kind", "metadata", "spec"}

	allowedSpecFields = []string{
		"activeDeadlineSeconds", "affinity", "containers", "enableServiceLinks", "ephemeralContainers", "hostAliases", "hostname",
		"imagePullSecrets", "initContainers", "nodeName", "nodeSelector", "overhead", "preemptionPolicy", "priority",
		"priorityClassName", "readinessGates", "runtimeClassName", "schedulerName", "subdomain",
		"terminationGracePeriodSeconds", "tolerations", "topologySpreadConstraints", "volumes",
	}
	allowedDriverFields = []string{
		"env", "envFrom", "lifecycle", "livenessProbe", "name", "readinessProbe", "resources", "startupProbe", "stdin", "stdinOnce",
		"terminationMessagePath", "terminationMessagePolicy", "tty", "volumeDevices", "volumeMounts", "workingDir",
	}

	reservedVolumes = []string{
		heartbeatVolume, "emr-container-application-log-dir", "emr-container-event-log-dir", "emr-container-s3",
		"config-volume", "temp-data-dir", "mnt-dir", "home-dir",
	}
	reservedDriverMounts    = []string{heartbeatFolder, "/var/log/spark/user", "/var/log/spark/apps", "/mnt", "/tmp", "/home/hadoop"}
	reservedDriverVariables = []string{"SPARK_CONTAINER_ID", "K8S_SPARK_LOG_URL_STDERR", "K8S_SPARK_LOG_URL_STDOUT", "SIDECAR_SIGNAL_FILE"}
)

// basePod is the user's template. It is changed as a tree of nodes, so that the rest of it keeps
// its spelling: as values, a label of 1.10 would come back as 1.1.
type basePod struct {
	root, spec, containers *yaml.Node
}

func parseBasePod(text string) (basePod, error) {
	if len(text) > maxBaseBytes {
		return basePod{}, fmt.Errorf("it has %d bytes, and the limit is %d", len(text), maxBaseBytes)
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, second yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		document.Content = []*yaml.Node{{Kind: yaml.MappingNode}}
	} else if err != nil {
		return basePod{}, err
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != "!!null") {
		return basePod{}, errors.New("it holds more than one document")
	}

	pod := basePod{root: document.Content[0]}
	if pod.root.Kind != yaml.MappingNode {
		return basePod{}, errors.New("it is not a mapping; if it is a file's name, read the file with file()")
	}
	field(pod.root, "apiVersion", &yaml.Node{Kind: yaml.ScalarNode, Value: "v1"})
	if kind := field(pod.root, "kind", &yaml.Node{Kind: yaml.ScalarNode, Value: "Pod"}); kind.Value != "Pod" {
		return basePod{}, fmt.Errorf("its kind is %.100q, not Pod", kind.Value)
	}
	if pod.spec = field(pod.root, "spec", &yaml.Node{Kind: yaml.MappingNode}); pod.spec.Kind != yaml.MappingNode {
		return basePod{}, errors.New("its spec is not a mapping written in place")
	}
	var err error
	pod.containers, err = pod.list("containers")
	return pod, err
}

// field returns the value of a mapping's key, after setting it to byDefault if it is absent or null.
func field(mapping *yaml.Node, key string, byDefault *yaml.Node) *yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value != key {
			continue
		}
		if mapping.Content[i+1].Tag == "!!null" {
			mapping.Content[i+1] = byDefault
		}
		return mapping.Content[i+1]
	}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, byDefault)
	return byDefault
}

func (b basePod) list(key string) (*yaml.Node, error) {
	list := field(b.spec, key, &yaml.Node{Kind: yaml.SequenceNode})
	if list.Kind != yaml.SequenceNode {
		return nil, fmt.Errorf("its spec.%s is not a list written in place", key)
	}
	return list, nil
}

// YAML renders the pod template of a description that has passed Check.
func (s SidecarPod) YAML() (string, error) {
	pod, err := parseBasePod(s.Base)
	if err != nil {
		return "", err
	}
	sidecar, volumes := s.container()
	if err := errors.Join(pod.putDriverFirst(), appendNode(pod.containers, sidecar)); err != nil {
		return "", err
	}
	for _, v := range volumes {
		list, err := pod.list("volumes")
		if err != nil {
			return "", err
		}
		if err := appendNode(list, v); err != nil {
			return "", err
		}
	}

	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(pod.root), encoder.Close())
	return text.String(), err
}

// putDriverFirst adds the driver's container if the base has none. Spark takes the first container
// for its own unless it finds one by that name.
func (b basePod) putDriverFirst() error {
	var containers []reference
	if err := b.containers.Decode(&containers); err != nil {
		return err
	}
	if slices.Contains(containers, reference{Name: driverContainer}) {
		return nil
	}
	others := b.containers.Content
	b.containers.Content = nil
	err := appendNode(b.containers, container{Name: driverContainer})
	b.containers.Content = append(b.containers.Content, others...)
	return err
}

func appendNode(list *yaml.Node, value any) error {
	node := &yaml.Node{}
	list.Content = append(list.Content, node)
	return node.Encode(value)
}

// podView is what the checks read of a base.
type podView struct {
	Other map[string]any `yaml:",inline"`
	Spec  struct {
		Other      map[string]any `yaml:",inline"`
		Volumes    []reference    `yaml:"volumes"`
		Containers []struct {
			Other        map[string]any `yaml:",inline"`
			Name         string         `yaml:"name"`
			Env          []variable     `yaml:"env"`
			VolumeMounts []volumeMount  `yaml:"volumeMounts"`
		} `yaml:"containers"`
	} `yaml:"spec"`
}

func checkBasePod(p *problem.List, at problem.Path, text string) {
	var view podView
	pod, err := parseBasePod(text)
	if err == nil {
		err = pod.root.Decode(&view)
	}
	if err != nil {
		p.Errorf(at, "Unreadable pod template", "%s is not the YAML of one pod: %s.", at, err)
		return
	}

	if _, found := view.Spec.Other["restartPolicy"]; found {
		p.Warnf(at, "Field that EMR may refuse", "spec.restartPolicy is not among the fields that EMR allows, though AWS's own sample sets it. Remove it.")
		delete(view.Spec.Other, "restartPolicy")
	}
	checkPodFields(p, at, "", view.Other, allowedPodFields)
	checkPodFields(p, at, "spec.", view.Spec.Other, allowedSpecFields)

	refuseReserved := func(what, name string, reserved ...string) {
		if slices.Contains(reserved, name) {
			p.Errorf(at, "Reserved name", "The %s %s is taken in the driver's pod. Choose another, or remove it.", what, name)
		}
	}
	for _, v := range view.Spec.Volumes {
		refuseReserved("volume", v.Name, reservedVolumes...)
	}
	for _, c := range view.Spec.Containers {
		refuseReserved("container name", c.Name, sidecarContainer)
		for _, v := range c.Env {
			if clientconfig.HoldsSecret(v.Name, string(v.Value)) {
				p.Errorf(at, "Literal secret", "The variable %s holds what looks like a password, token or key. Use valueFrom.secretKeyRef.", v.Name)
			}
		}
		if c.Name != driverContainer {
			continue
		}
		checkPodFields(p, at, "the driver container's ", c.Other, allowedDriverFields)
		for _, v := range c.Env {
			refuseReserved("variable", v.Name, reservedDriverVariables...)
		}
		for _, mount := range c.VolumeMounts {
			refuseReserved("mount path", strings.TrimSuffix(mount.MountPath, "/"), reservedDriverMounts...)
		}
	}
}

func checkPodFields(p *problem.List, at problem.Path, prefix string, fields map[string]any, allowed []string) {
	for _, name := range sortedKeys(fields) {
		if !slices.Contains(allowed, name) {
			p.Errorf(at, "Field that EMR refuses", "EMR fails a job whose pod template sets %s%.100s. There it allows only %s.",
				prefix, name, strings.Join(allowed, ", "))
		}
	}
}
