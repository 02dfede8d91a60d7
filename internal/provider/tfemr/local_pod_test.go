package tfemr_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"terraform-provider-metastore/internal/testenv"
)

// What EMR's guide says of every driver's pod.
const (
	emrDriverContainer   = "spark-kubernetes-driver"
	emrSharedVolume      = "emr-container-communicate"
	emrHeartbeatFile     = "main-container-terminated"
	emrHeartbeatInterval = 2 * time.Second
)

// A localPod stands in for Kubernetes and EMR. It runs the sidecar of a pod template as a local process,
// and gives Spark's driver a heartbeat. Each absolute path in a command leads into a folder of the test.
type localPod struct {
	t       *testing.T
	sidecar podContainer
	image   localImage
	// secrets has the keys and values of each Kubernetes secret, and volumes the folder of each volume.
	secrets map[string]map[string]string
	volumes map[string]string
}

// A localImage is a folder with the files of a container's image, and the image's own variables.
type localImage struct {
	root string
	env  []string
}

type podContainer struct {
	Name          string
	Command, Args []string
	Env           []struct {
		Name, Value string
		ValueFrom   *struct {
			SecretKeyRef struct{ Name, Key string } `yaml:"secretKeyRef"`
		} `yaml:"valueFrom"`
	}
	VolumeMounts []struct {
		Name      string
		MountPath string `yaml:"mountPath"`
	} `yaml:"volumeMounts"`
}

func newLocalPod(t *testing.T, template string, image localImage, secrets map[string]map[string]string) localPod {
	t.Helper()
	var pod struct {
		Spec struct{ Containers []podContainer }
	}
	if err := yaml.Unmarshal([]byte(template), &pod); err != nil {
		t.Fatal(err)
	}
	containers := pod.Spec.Containers
	if len(containers) != 2 || containers[0].Name != emrDriverContainer {
		t.Fatalf("the pod is not one of a driver and a sidecar:\n%s", template)
	}
	return localPod{t: t, sidecar: containers[1], image: image, secrets: secrets, volumes: map[string]string{emrSharedVolume: t.TempDir()}}
}

// A localContainer is the first process of a container. Those that it starts are in its process group.
type localContainer struct {
	*testenv.Process
	group int
}

func (p localPod) startSidecar() localContainer {
	p.t.Helper()
	variables := p.variables()
	var words []string
	for _, word := range slices.Concat(p.sidecar.Command, p.sidecar.Args) {
		words = append(words, p.redirect(expandAsKubernetes(word, variables)))
	}
	cmd := exec.CommandContext(context.WithoutCancel(p.t.Context()), words[0], words[1:]...)
	cmd.Dir, cmd.Env = p.image.root, slices.Clone(p.image.env)
	for name, value := range variables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	process, err := testenv.StartProcess(cmd, filepath.Join(p.t.TempDir(), "sidecar.log"))
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(process.Kill)
	return localContainer{Process: process, group: cmd.Process.Pid}
}

// wait returns the container's status. When its first process ends, Kubernetes kills the others, and
// leftOthers tells whether there were any.
func (c localContainer) wait(ctx context.Context) (status int, leftOthers bool, err error) {
	status, err = c.Wait(ctx)
	return status, syscall.Kill(-c.group, syscall.SIGKILL) == nil, err
}

// variables resolves the sidecar's variables in their order, so that each sees only the earlier ones.
func (p localPod) variables() map[string]string {
	p.t.Helper()
	variables := map[string]string{}
	for _, v := range p.sidecar.Env {
		if v.ValueFrom == nil {
			variables[v.Name] = expandAsKubernetes(v.Value, variables)
			continue
		}
		secret := v.ValueFrom.SecretKeyRef
		value, found := p.secrets[secret.Name][secret.Key]
		if !found {
			p.t.Fatalf("%s needs the key %s of the secret %s, so the container would not start", v.Name, secret.Key, secret.Name)
		}
		variables[v.Name] = value
	}
	return variables
}

var kubernetesReference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expandAsKubernetes replaces $$ with $, and $(NAME) with its value if it has one. That befalls a shell script in a command too.
func expandAsKubernetes(text string, variables map[string]string) string {
	return kubernetesReference.ReplaceAllStringFunc(text, func(reference string) string {
		if reference == "$$" {
			return "$"
		}
		if value, found := variables[reference[len("$("):len(reference)-len(")")]]; found {
			return value
		}
		return reference
	})
}

// redirect leads an absolute path into the volume that is mounted there, or else into the image.
func (p localPod) redirect(word string) string {
	p.t.Helper()
	if !strings.HasPrefix(word, "/") {
		return word
	}
	for _, mount := range p.sidecar.VolumeMounts {
		folder, found := p.volumes[mount.Name]
		if !found {
			p.t.Fatalf("the pod has no volume %s", mount.Name)
		}
		if rest, within := strings.CutPrefix(word, mount.MountPath+"/"); within {
			return filepath.Join(folder, rest)
		}
	}
	return filepath.Join(p.image.root, word)
}

// startDriver starts Spark, and touches the heartbeat file for as long as it runs. The file stays afterwards.
func (p localPod) startDriver(properties map[string]string, script string) *testenv.Process {
	p.t.Helper()
	driver := testenv.NewSparkJob(p.t, testenv.SparkOptions{Properties: properties}, script)
	heartbeat := filepath.Join(p.volumes[emrSharedVolume], emrHeartbeatFile)
	ended := make(chan struct{})
	p.t.Cleanup(func() {
		driver.Kill()
		<-ended
	})
	go func() {
		defer close(ended)
		for {
			if err := os.WriteFile(heartbeat, nil, 0o600); err != nil {
				p.t.Error(err)
			}
			select {
			case <-driver.Exited():
				return
			case <-time.After(emrHeartbeatInterval):
			}
		}
	}()
	return driver
}
