package emr

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrcontainers"
)

const (
	// propagationSeconds is how long a creation or a deletion may take to show. AWS promises nothing.
	propagationSeconds = 120
	// doubtSeconds is how long a template must stay missing to count as deleted. Believing a
	// lagging answer would drop it from the state, and the next apply would make a duplicate.
	doubtSeconds = 7
)

// Stored is a template that exists in AWS.
type Stored struct {
	Template
	ID, ARN string
	// DecryptionError says why AWS could not decrypt the template. Only its name, key and tags are then known.
	DecryptionError string
}

// Create makes the template, waits until it shows, and returns what AWS then holds. If the
// template was made, the result has its ID and ARN even with an error.
func (c *Client) Create(ctx context.Context, template Template) (Stored, error) {
	created, err := c.api.CreateJobTemplate(ctx, template.createInput())
	if err != nil {
		return Stored{}, err
	}
	id := aws.ToString(created.Id)
	stored, err := c.awaitTemplate(ctx, id, propagationSeconds)
	if err != nil {
		return Stored{ID: id, ARN: aws.ToString(created.Arn)}, fmt.Errorf("template %s was created, but could not be read back: %w", id, err)
	}
	return stored, nil
}

// Get returns the template, or ErrNotFound.
func (c *Client) Get(ctx context.Context, id string) (Stored, error) {
	return c.awaitTemplate(ctx, id, doubtSeconds)
}

func (c *Client) awaitTemplate(ctx context.Context, id string, patience int) (Stored, error) {
	var stored Stored
	err := c.poll(ctx, patience, func() (bool, error) {
		described, err := c.api.DescribeJobTemplate(ctx, &emrcontainers.DescribeJobTemplateInput{Id: &id})
		if isAbsence(err) {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		stored = storedFromAPI(valueOf(described.JobTemplate))
		return stored.ID != "", nil
	})
	if errors.Is(err, errStillWaiting) {
		return Stored{}, fmt.Errorf("job template %s: %w", id, ErrNotFound)
	}
	return stored, err
}

// Delete removes the template and waits until it is gone. One that is gone already is no error.
func (c *Client) Delete(ctx context.Context, id string) error {
	if _, err := c.api.DeleteJobTemplate(ctx, &emrcontainers.DeleteJobTemplateInput{Id: &id}); err != nil && !isAbsence(err) {
		return err
	}
	err := c.poll(ctx, propagationSeconds, func() (bool, error) {
		_, err := c.api.DescribeJobTemplate(ctx, &emrcontainers.DescribeJobTemplateInput{Id: &id})
		if isAbsence(err) {
			return true, nil
		}
		return false, err
	})
	if errors.Is(err, errStillWaiting) {
		return fmt.Errorf("AWS accepted the deletion of template %s, but still describes it after %d seconds", id, propagationSeconds)
	}
	return err
}

// List yields every template of the region, and fetches pages only as they are needed.
func (c *Client) List(ctx context.Context) iter.Seq2[Stored, error] {
	return func(yield func(Stored, error) bool) {
		pages := emrcontainers.NewListJobTemplatesPaginator(c.api, &emrcontainers.ListJobTemplatesInput{},
			func(o *emrcontainers.ListJobTemplatesPaginatorOptions) { o.StopOnDuplicateToken = true })
		for pages.HasMorePages() {
			page, err := pages.NextPage(ctx)
			if err != nil {
				yield(Stored{}, err)
				return
			}
			for _, template := range page.Templates {
				if !yield(storedFromAPI(template), nil) {
					return
				}
			}
		}
	}
}
