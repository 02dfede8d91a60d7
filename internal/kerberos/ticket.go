package kerberos

import (
	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

// A Ticket lets a client log in to one service.
type Ticket struct {
	Client     *credentials.Credentials
	Ticket     messages.Ticket
	SessionKey types.EncryptionKey
}
