package emr

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	driverContainer = "spark-kubernetes-driver"

	// maxBaseBytes is far above any real pod, and below what Kubernetes can store.
	maxBaseBytes = 1 << 20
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
	root, err := onlyDocument(text)
	if err != nil {
		return basePod{}, err
	}

	pod := basePod{root: root}
	if pod.root.Kind != yaml.MappingNode {
		return basePod{}, errors.New("it is not a mapping; if it is a file's name, read the file with file()")
	}
	field(pod.root, "apiVersion", &yaml.Node{Kind: yaml.ScalarNode, Value: "v1"})
	if kind := field(pod.root, "kind", &yaml.Node{Kind: yaml.ScalarNode, Value: "Pod"}); kind.Value != "Pod" {
		return basePod{}, fmt.Errorf("its kind is %.100q, not Pod", kind.Value)
	}
	pod.spec = field(pod.root, "spec", &yaml.Node{Kind: yaml.MappingNode})
	if pod.spec.Kind != yaml.MappingNode {
		return basePod{}, errors.New("its spec is not a mapping written in place")
	}
	pod.containers, err = pod.list("containers")
	return pod, err
}

// onlyDocument passes over empty documents, which tools leave before and after a manifest.
func onlyDocument(text string) (*yaml.Node, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return cmp.Or(root, &yaml.Node{Kind: yaml.MappingNode}), nil
		case err != nil:
			return nil, err
		case document.Content[0].Tag == "!!null":
		case root != nil:
			return nil, errors.New("it holds more than one document")
		default:
			root = document.Content[0]
		}
	}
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
