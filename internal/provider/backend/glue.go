package backend

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"terraform-provider-metastore/internal/awsconfig"
	"terraform-provider-metastore/internal/glue"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/writer"
)

// Glue is the Glue Data Catalog of one account, in the region of the AWS settings.
type Glue struct {
	AWS *AWS
	// CatalogID is empty for the account of the credentials.
	CatalogID string
	User      string

	mu     sync.Mutex
	writer *writer.Writer
	facts  GlueFacts
	err    error
}

// GlueFacts is what another client of the same catalog must know.
type GlueFacts struct {
	Region, CatalogID string
}

// Facts needs the credentials, but makes no call to Glue.
func (b *Glue) Facts(ctx context.Context) (GlueFacts, error) {
	if _, err := b.connect(ctx); err != nil {
		return GlueFacts{}, err
	}
	return b.facts, nil
}

// connect returns the one writer that all resources share. It remembers a failure, so that they do not each wait
// for it in turn, unless that was only the caller's timeout.
func (b *Glue) connect(ctx context.Context) (*writer.Writer, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.writer != nil || b.err != nil {
		return b.writer, b.err
	}
	config, err := b.AWS.Config(ctx)
	if err == nil {
		b.facts.Region = config.Region
		b.facts.CatalogID, err = b.catalogID(ctx, config)
	}
	if err == nil {
		b.writer = writer.New(glue.New(glue.Config{AWS: config, CatalogID: b.facts.CatalogID, User: b.User}))
	} else if ctx.Err() == nil {
		b.err = err
	}
	return b.writer, err
}

// accountPatience bounds the wait for STS, which a private network may not reach though it reaches Glue.
const accountPatience = time.Minute

// catalogID is never left to Glue's default, since the state must know whose catalog it describes.
func (b *Glue) catalogID(ctx context.Context, config aws.Config) (string, error) {
	switch {
	case b.CatalogID != "":
		return b.CatalogID, nil
	case b.AWS.Settings.SkipRequestingAccountID:
		return "", errors.New("with aws.skip_requesting_account_id, set the provider's glue.catalog_id to the account that owns the catalog")
	}
	ctx, cancel := context.WithTimeout(ctx, accountPatience)
	defer cancel()
	account, err := awsconfig.Account(ctx, config)
	if err != nil {
		return "", fmt.Errorf("%w. Where STS is out of reach, set the provider's glue.catalog_id", err)
	}
	return account, nil
}

// NewSession starts the dealings of one plan or apply with the catalog.
func (b *Glue) NewSession(files lifecycle.Files) *lifecycle.Session {
	session := lifecycle.NewSession(b.connect, files)
	session.NoteGlue()
	return session
}
