package emr

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrcontainers"
	"github.com/aws/aws-sdk-go-v2/service/emrcontainers/types"
)

// VirtualCluster is a namespace of an EKS cluster in which EMR runs jobs.
type VirtualCluster struct {
	ID, ARN, Name           string
	State, StateDetails     string
	EKSCluster, Namespace   string
	SecurityConfigurationID string
	Tags                    map[string]string
}

// Running reports whether the cluster takes jobs.
func (v VirtualCluster) Running() bool {
	return v.State == "RUNNING"
}

// OutOfService reports whether the cluster is known not to take jobs and not to be on its way to
// that. AWS adds states, so one that is not known here is given the benefit of the doubt.
func (v VirtualCluster) OutOfService() bool {
	return v.ended() || v.State == "ARRESTED"
}

func (v VirtualCluster) ended() bool {
	return strings.HasPrefix(v.State, "TERMINAT")
}

// VirtualCluster returns the cluster with that id, terminated or not, or ErrNotFound.
func (c *Client) VirtualCluster(ctx context.Context, id string) (VirtualCluster, error) {
	described, err := c.api.DescribeVirtualCluster(ctx, &emrcontainers.DescribeVirtualClusterInput{Id: &id})
	if isAbsence(err) {
		return VirtualCluster{}, fmt.Errorf("virtual cluster %s: %w", id, ErrNotFound)
	}
	if err != nil {
		return VirtualCluster{}, err
	}
	return clusterFromAPI(valueOf(described.VirtualCluster)), nil
}

// VirtualClusterNamed returns the one cluster of that name, on the given EKS cluster if that is
// not empty. Terminated clusters stay in the list and their names are reused, so they do not count.
func (c *Client) VirtualClusterNamed(ctx context.Context, name, eksCluster string) (VirtualCluster, error) {
	clusters, err := c.liveClusters(ctx, eksCluster)
	if err != nil {
		return VirtualCluster{}, err
	}
	matches := slices.DeleteFunc(slices.Clone(clusters), func(v VirtualCluster) bool { return v.Name != name })
	switch len(matches) {
	case 0:
		return VirtualCluster{}, fmt.Errorf("virtual cluster named %q: %w among those that are not terminated (%s)",
			name, ErrNotFound, describeClusters(clusters))
	case 1:
		return matches[0], nil
	}
	return VirtualCluster{}, fmt.Errorf("several virtual clusters have that name (%s): choose one by id or by eks_cluster_name",
		describeClusters(matches))
}

func (c *Client) liveClusters(ctx context.Context, eksCluster string) ([]VirtualCluster, error) {
	input := &emrcontainers.ListVirtualClustersInput{}
	if eksCluster != "" {
		input.ContainerProviderId, input.ContainerProviderType = &eksCluster, types.ContainerProviderTypeEks
	}
	var clusters []VirtualCluster
	pages := emrcontainers.NewListVirtualClustersPaginator(c.api, input,
		func(o *emrcontainers.ListVirtualClustersPaginatorOptions) { o.StopOnDuplicateToken = true })
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, listed := range page.VirtualClusters {
			clusters = append(clusters, clusterFromAPI(listed))
		}
	}
	return slices.DeleteFunc(clusters, VirtualCluster.ended), nil
}

func describeClusters(clusters []VirtualCluster) string {
	const shown = 10
	var descriptions []string
	for _, v := range clusters[:min(len(clusters), shown)] {
		descriptions = append(descriptions, fmt.Sprintf("%s with id %s in %s/%s", v.Name, v.ID, v.EKSCluster, v.Namespace))
	}
	switch {
	case len(clusters) == 0:
		return "there are none"
	case len(clusters) > shown:
		descriptions = append(descriptions, fmt.Sprintf("and %d more", len(clusters)-shown))
	}
	return strings.Join(descriptions, ", ")
}

func clusterFromAPI(cluster types.VirtualCluster) VirtualCluster {
	provider := valueOf(cluster.ContainerProvider)
	v := VirtualCluster{
		ID:                      aws.ToString(cluster.Id),
		ARN:                     aws.ToString(cluster.Arn),
		Name:                    aws.ToString(cluster.Name),
		State:                   string(cluster.State),
		StateDetails:            aws.ToString(cluster.StateDetails),
		EKSCluster:              aws.ToString(provider.Id),
		SecurityConfigurationID: aws.ToString(cluster.SecurityConfigurationId),
		Tags:                    cluster.Tags,
	}
	if eks, ok := provider.Info.(*types.ContainerInfoMemberEksInfo); ok {
		v.Namespace = aws.ToString(eks.Value.Namespace)
	}
	return v
}
