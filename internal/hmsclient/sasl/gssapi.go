package sasl

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana/flags"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/spnego"
	"github.com/jcmturner/gokrb5/v8/types"

	"terraform-provider-metastore/internal/kerberos"
)

const (
	gssapiName = "GSSAPI"
	// maxBufferBytes is the most that the three bytes of a buffer size can say.
	maxBufferBytes = 1<<24 - 1
	// wrapOverheadBytes is above what a wrap token adds with any cipher.
	wrapOverheadBytes = 128
)

// GSSAPI returns the Kerberos mechanism of RFC 4752. It has the server prove its identity, and
// takes the strongest protection on offer, which must be at least minimum.
func GSSAPI(ticket kerberos.Ticket, minimum Protection) Mechanism {
	return &gssapiMechanism{ticket: ticket, minimum: minimum}
}

type gssapiMechanism struct {
	ticket  kerberos.Ticket
	minimum Protection

	// Each of the three steps sets one of these.
	authenticator *types.Authenticator
	context       *securityContext
	agreed        *securityLayer
}

// A securityLayer signs or encrypts every frame.
type securityLayer struct {
	context    *securityContext
	protection Protection
	// chunkBytes keeps each token within the server's buffer.
	chunkBytes int
}

func (*gssapiMechanism) name() string            { return gssapiName }
func (k *gssapiMechanism) layer() *securityLayer { return k.agreed }

func (k *gssapiMechanism) respond(challenge []byte) (response []byte, done bool, err error) {
	switch {
	case k.authenticator == nil:
		response, err = k.presentTicket()
		return response, false, err
	case k.context == nil:
		if err := k.verifyServer(challenge); err != nil {
			return nil, false, fmt.Errorf("the server did not prove that it is %s: %w", k.ticket.Ticket.SName.PrincipalNameString(), err)
		}
		return nil, false, nil
	default:
		response, err = k.chooseProtection(challenge)
		return response, true, err
	}
}

func (k *gssapiMechanism) presentTicket() ([]byte, error) {
	if _, err := cipherFor(k.ticket.SessionKey); err != nil {
		return nil, err
	}
	token, err := spnego.NewKRB5TokenAPREQ(&client.Client{Credentials: k.ticket.Client}, k.ticket.Ticket, k.ticket.SessionKey,
		[]int{gssapi.ContextFlagMutual, gssapi.ContextFlagSequence, gssapi.ContextFlagInteg, gssapi.ContextFlagConf},
		[]int{flags.APOptionMutualRequired})
	if err != nil {
		return nil, err
	}
	// The library draws the first sequence number and the timestamp, and keeps them only encrypted.
	if err := token.APReq.DecryptAuthenticator(k.ticket.SessionKey); err != nil {
		return nil, err
	}
	authenticator := token.APReq.Authenticator
	k.authenticator = &authenticator
	token.APReq.Authenticator = types.Authenticator{}
	return token.Marshal()
}

// verifyServer checks the AP-REP, which only the holder of the service's key can have made.
func (k *gssapiMechanism) verifyServer(challenge []byte) (err error) {
	defer recoverMalformed(&err)
	var token spnego.KRB5Token
	if err := token.Unmarshal(challenge); err != nil {
		return err
	}
	if token.IsKRBError() {
		return token.KRBError
	}
	plaintext, err := crypto.DecryptEncPart(token.APRep.EncPart, k.ticket.SessionKey, keyusage.AP_REP_ENCPART)
	if err != nil {
		return err
	}
	var reply messages.EncAPRepPart
	if err := reply.Unmarshal(plaintext); err != nil {
		return err
	}
	if !reply.CTime.Equal(k.authenticator.CTime) || reply.Cusec != k.authenticator.Cusec {
		return errors.New("its reply belongs to another login")
	}

	context := &securityContext{
		key:      k.ticket.SessionKey,
		sent:     uint64(uint32(k.authenticator.SeqNumber)),
		received: uint64(uint32(reply.SequenceNumber)),
	}
	if len(reply.Subkey.KeyValue) > 0 {
		context.key, context.acceptorSubkey = reply.Subkey, true
	}
	if context.cipher, err = cipherFor(context.key); err != nil {
		return err
	}
	k.context = context
	return nil
}

// chooseProtection answers the server's offer: a bit mask of levels, then its buffer size.
func (k *gssapiMechanism) chooseProtection(challenge []byte) ([]byte, error) {
	offer, err := k.context.unwrap(challenge, false)
	if err != nil {
		return nil, err
	}
	if len(offer) != 4 || strongest(offer[0]) == 0 {
		return nil, errors.New("the server's offer of protection is malformed")
	}
	level := strongest(offer[0])
	if level < k.minimum {
		return nil, fmt.Errorf("the server offers only the protection %q, and %q is required: "+
			"raise hadoop.rpc.protection on the server, or lower kerberos.protection", level, k.minimum)
	}

	choice := uint32(level) << 24
	if level != Authentication {
		serverBuffer := int(binary.BigEndian.Uint32(offer) & maxBufferBytes)
		if serverBuffer <= wrapOverheadBytes {
			return nil, fmt.Errorf("the server's buffer of %d bytes cannot hold a message", serverBuffer)
		}
		k.agreed = &securityLayer{context: k.context, protection: level, chunkBytes: serverBuffer - wrapOverheadBytes}
		choice |= maxBufferBytes
	}
	return k.context.wrap(binary.BigEndian.AppendUint32(nil, choice), false)
}

// recoverMalformed turns into an error the panic with which gokrb5 meets a truncated token.
func recoverMalformed(err *error) {
	if recover() != nil {
		*err = errMalformedToken
	}
}
