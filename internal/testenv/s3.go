package testenv

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// The names in every test S3 server. Its bucket exists from the start.
const (
	S3Bucket = "lake"
	S3Region = "us-east-1"
)

// An S3Key is a credential of the S3 server.
type S3Key struct {
	ID, Secret string
}

// The S3 server's credentials.
var (
	// S3Writer may do anything.
	S3Writer = S3Key{"writer", "secret-of-writer"}
	// S3Reader may list and read.
	S3Reader = S3Key{"reader", "secret-of-reader"}
	// S3Stranger is known to the server, and has no right in [S3Bucket].
	S3Stranger = S3Key{"stranger", "secret-of-stranger"}
)

// AWS returns a configuration of the SDK that has this key, and looks nowhere for another.
func (k S3Key) AWS(context.Context) (aws.Config, error) {
	return aws.Config{Region: S3Region, Credentials: credentials.NewStaticCredentialsProvider(k.ID, k.Secret, "")}, nil
}

func (k S3Key) identity(actions string) string {
	return fmt.Sprintf(`{"name": %[1]q, "credentials": [{"accessKey": %[1]q, "secretKey": %q}], "actions": [%s]}`, k.ID, k.Secret, actions)
}

// S3 is SeaweedFS, a real server of the S3 protocol. It takes path-style requests, lists out of byte order,
// and still lists a directory whose objects are deleted.
type S3 struct {
	port, filerPort int
	dir             string
	process         *Process
}

// StartS3 starts the server and waits until it stores objects.
func StartS3(ctx context.Context) (_ *S3, err error) {
	s := &S3{}
	if s.dir, err = os.MkdirTemp("", "s3-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.Stop()
			err = fmt.Errorf("starting the S3 server: %w", err)
		}
	}()
	identities := strings.Join([]string{
		S3Writer.identity(`"Admin", "Read", "List", "Write"`), S3Reader.identity(`"Read", "List"`), S3Stranger.identity(`"Read:elsewhere"`),
	}, ",")
	if err := os.WriteFile(filepath.Join(s.dir, "identities.json"), []byte(`{"identities": [`+identities+`]}`), 0o600); err != nil {
		return nil, err
	}
	return s, s.launch(ctx)
}

func (s *S3) launch(ctx context.Context) (err error) {
	args := []string{
		"server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.volumeSizeLimitMB=256",
		"-volume.max=64", "-volume.minFreeSpace=0", "-filer", "-filer.localSocket=filer.sock",
		"-s3", "-s3.config=identities.json", "-s3.localSocket=s3.sock", "-s3.port.iceberg=0", "-s3.iam=false",
	}
	ports := map[string]int{}
	for _, server := range []string{"master", "volume", "filer", "s3"} {
		for _, flag := range []string{server + ".port", server + ".port.grpc"} {
			if ports[flag], err = FreePort(); err != nil {
				return err
			}
			args = append(args, fmt.Sprintf("-%s=%d", flag, ports[flag]))
		}
	}
	s.port, s.filerPort = ports["s3.port"], ports["filer.port"]
	cmd := exec.CommandContext(context.WithoutCancel(ctx), Tool("weed"), args...)
	cmd.Dir, cmd.Env = s.dir, []string{"HOME=" + s.dir, "TMPDIR=" + s.dir, "AWS_EC2_METADATA_DISABLED=true"}
	if s.process, err = StartProcess(cmd, filepath.Join(s.dir, "s3.log")); err != nil {
		return err
	}
	client := s.Client(S3Writer)
	err = s.process.WaitUntil(ctx, s.port, func(ctx context.Context) error {
		_, _ = client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: aws.String(S3Bucket)}) // The next call tells.
		_, err := client.PutObject(ctx, &s3.PutObjectInput{Bucket: aws.String(S3Bucket), Key: aws.String("_ready"), Body: strings.NewReader("ready")})
		return err
	})
	if err != nil {
		return err
	}
	// Otherwise a timer removes emptied directories, and what a job sees depends on when it runs.
	return s.askFiler(ctx, http.MethodPut, "", "tagging", http.Header{"Seaweed-X-Amz-Allow-Empty-Folders": {"true"}}, http.StatusAccepted)
}

// SharedS3 returns the test binary's S3 server. Tests must use prefixes of their own in it.
func SharedS3(t testing.TB) *S3 {
	t.Helper()
	return Shared(t, "S3", func() (*S3, error) { return StartS3(t.Context()) })
}

// Address returns host:port.
func (s *S3) Address() string { return LoopbackAddress(s.port) }

// URL returns the server's endpoint.
func (s *S3) URL() string { return "http://" + s.Address() }

// Location returns s3a://bucket/key. Hive and Spark also take it with the scheme s3.
func (s *S3) Location(key string) string { return "s3a://" + S3Bucket + "/" + key }

// Client returns a client of the server, for what the provider cannot do, such as deleting.
func (s *S3) Client(key S3Key) *s3.Client {
	return s3.New(s3.Options{
		BaseEndpoint: aws.String(s.URL()), UsePathStyle: true, Region: S3Region, RetryMaxAttempts: 1,
		Credentials: credentials.NewStaticCredentialsProvider(key.ID, key.Secret, ""),
	})
}

// Remove deletes a directory and all that is in it. It goes through the filer, which keeps directories as entries of their own.
func (s *S3) Remove(ctx context.Context, directory string) error {
	return s.askFiler(ctx, http.MethodDelete, directory, "recursive=true", nil, http.StatusNoContent)
}

func (s *S3) askFiler(ctx context.Context, method, directory, query string, header http.Header, wantStatus int) error {
	address := url.URL{Scheme: "http", Host: LoopbackAddress(s.filerPort), Path: path.Join("/buckets", S3Bucket, directory), RawQuery: query}
	request, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
	if err != nil {
		return err
	}
	maps.Copy(request.Header, header)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != wantStatus {
		return fmt.Errorf("%s %s: %s", method, address.Path, response.Status)
	}
	return nil
}

// Site returns the Hadoop properties with which an engine reads and writes this server.
func (s *S3) Site() map[string]string {
	return map[string]string{
		"fs.s3.impl":                      "org.apache.hadoop.fs.s3a.S3AFileSystem",
		"fs.s3a.endpoint":                 s.URL(),
		"fs.s3a.endpoint.region":          S3Region,
		"fs.s3a.path.style.access":        "true",
		"fs.s3a.connection.ssl.enabled":   "false",
		"fs.s3a.aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
		"fs.s3a.access.key":               S3Writer.ID,
		"fs.s3a.secret.key":               S3Writer.Secret,
		"fs.s3a.fast.upload.buffer":       "array",
		// Version 1 commits all that is in _temporary, and fails at the emptied directories of an earlier job.
		"mapreduce.fileoutputcommitter.algorithm.version": "2",
	}
}

var jarVersion = regexp.MustCompile(`-\d.*`)

const noInstanceMetadata = "-Daws.disableEc2Metadata=true"

// ForHive returns options for a metastore that can use this server. It must be Hive 2.3 or 3.1.
func (s *S3) ForHive(ctx context.Context, options HiveOptions) (HiveOptions, error) {
	jars, err := ResolveJars(ctx, "s3a")
	options.CoreSite = merged(s.Site(), options.CoreSite)
	options.Jars = slices.Concat(options.Jars, jars)
	options.JVMFlags = slices.Concat(options.JVMFlags, []string{noInstanceMetadata})
	return options, err
}

// ForSpark returns options for the pinned Spark that can use this server.
func (s *S3) ForSpark(ctx context.Context, options SparkOptions) (SparkOptions, error) {
	jars, err := ResolveJars(ctx, "s3a")
	// These come first on the class path, and must not hide Spark's own versions.
	jars = slices.DeleteFunc(jars, func(jar string) bool {
		artifact := jarVersion.ReplaceAllString(filepath.Base(jar), "")
		own, _ := filepath.Glob(filepath.Join(SparkHome(), "jars", artifact+"-[0-9]*"))
		return len(own) > 0
	})
	options.Properties = withHadoopProperties(s.Site(), options.Properties)
	options.Jars = slices.Concat(options.Jars, jars)
	options.JVMFlags = slices.Concat(options.JVMFlags, []string{noInstanceMetadata})
	return options, err
}

// withHadoopProperties puts Hadoop's properties beneath Spark's.
func withHadoopProperties(hadoop, spark map[string]string) map[string]string {
	prefixed := map[string]string{}
	for key, value := range hadoop {
		prefixed["spark.hadoop."+key] = value
	}
	return merged(prefixed, spark)
}

// Stop ends the server and removes its files.
func (s *S3) Stop() {
	if s.process != nil {
		s.process.Kill()
	}
	_ = os.RemoveAll(s.dir)
}
