package rpc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	"terraform-provider-metastore/internal/hmsclient/sasl"
	"terraform-provider-metastore/internal/kerberos"
)

const useMetastorePort = "use the host and port in hive.metastore.uris (usually " + DefaultPort + ")"

// A failure is why one server could not be used.
type failure struct {
	text string
	// lasting is true if waiting will not help, and silent if the server did not answer in time.
	lasting, silent bool
}

// explain names the cause of a failed connection. A server closes the connection on almost any
// mismatch without a word, so with mayProbe it asks the server what it does speak.
func (c *connector) explain(ctx context.Context, address string, err error, mayProbe bool, patience time.Duration) failure {
	if advice := c.adviceFor(address, err); advice != "" {
		return failure{text: advice, lasting: true}
	}
	operation, _ := errors.AsType[*net.OpError](err)
	if neverConnected := operation != nil && operation.Op == "dial"; mayProbe && !neverConnected {
		if found := identify(ctx, address, patience); found != nil {
			if advice := found.mismatch(c.config); advice != "" {
				return failure{text: advice, lasting: true}
			}
		}
	}

	_, noTicket := errors.AsType[ticketError](err)
	refusal, refused := errors.AsType[*sasl.RefusedError](err)
	status, _ := errors.AsType[*httpStatusError](err)
	switch {
	case status != nil:
		return failure{text: status.Error(), lasting: status.advice() != ""}
	case noTicket:
		return failure{text: err.Error(), lasting: !errors.Is(err, kerberos.ErrKDCUnreachable), silent: errors.Is(err, context.DeadlineExceeded)}
	case refused && c.config.Plain != nil:
		return failure{text: "the server takes no password: it demands Kerberos, so set kerberos in place of plain", lasting: true}
	case refused:
		return failure{text: refusal.Error(), lasting: true}
	case errors.Is(err, context.DeadlineExceeded):
		return failure{text: "no answer in time: the server may be starting or overloaded, or a firewall may be dropping the traffic", silent: true}
	case errors.Is(err, syscall.ECONNREFUSED):
		return failure{text: "connection refused: nothing listens on this port"}
	case isHangUp(err):
		return failure{text: "the connection was closed without an answer, as a proxy does while no server stands behind it"}
	}
	return failure{text: err.Error()}
}

// adviceFor explains the errors that name their own lasting cause. It returns "" for the others.
func (c *connector) adviceFor(address string, err error) string {
	advice := tlsAdvice(err)
	// Status 400 is also how some servers answer a request that lacks TLS, which a probe will show.
	if status, ok := errors.AsType[*httpStatusError](err); ok && status.status != http.StatusBadRequest {
		advice = status.advice()
	}
	if refusal, ok := errors.AsType[*sasl.RefusedError](err); ok && !refusal.UnsupportedMechanism() {
		advice = "check plain.username and plain.password"
		if c.config.Kerberos != nil {
			advice = fmt.Sprintf("the ticket is for %s: check that this is the server's hive.metastore.kerberos.principal, "+
				"that the server's keytab is current and that the clocks agree", c.serviceAt(address))
		}
	}
	if advice != "" {
		return fmt.Sprintf("%s (%s)", advice, err)
	}
	if _, gaveUp := errors.AsType[*sasl.PolicyError](err); gaveUp || errors.Is(err, errNotMetastore) {
		return err.Error()
	}
	return ""
}

func isHangUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}

// mismatch says what to change so that config fits the server, or "" if it fits already.
func (f *finding) mismatch(config Config) string {
	switch f.service {
	case servicePostgreSQL, serviceMySQL:
		return fmt.Sprintf("this is a %s server, perhaps the metastore's database, which belongs in the provider's sql: for uris, %s", f.service, useMetastorePort)
	case serviceSSH:
		return "this is an SSH server: " + useMetastorePort
	case serviceOtherThrift:
		return errNotMetastore.Error()
	}

	var advice []string
	if f.tls && config.TLS == nil {
		advice = append(advice, "the server speaks TLS: set tls = {}, with ca_pem if its authority is private")
	} else if !f.tls && config.TLS != nil {
		advice = append(advice, "the server does not speak TLS: turn on its hive.metastore.use.SSL, which Hive 2 ignores beside Kerberos, or leave out tls")
	}
	if login := f.loginMismatch(config); login != "" {
		advice = append(advice, login)
	}
	if f.service == serviceMetastore && f.framed != config.Framed {
		advice = append(advice, settingMismatch("transport", f.framed, "framed", "buffered"))
	}
	if f.service == serviceMetastore && f.compact != config.Compact {
		advice = append(advice, settingMismatch("protocol", f.compact, "compact", "binary"))
	}
	return strings.Join(advice, "; and ")
}

func (f *finding) loginMismatch(config Config) string {
	switch {
	case f.service == serviceKerberos && !config.usesSASL():
		return `the server demands Kerberos: set kerberos = { service_principal = "hive/_HOST@<realm>" }`
	case f.service == servicePassword && config.Plain == nil:
		return "the server demands a user name and password (SASL PLAIN): set plain if it is a metastore. " +
			"HiveServer2, usually on port 10000, answers like this too"
	case f.service == serviceHTTP && config.HTTP == nil:
		return "the server speaks HTTP: set http = {} if it is a Hive 4 metastore in that mode. Otherwise, " + useMetastorePort
	case f.service == serviceMetastore && config.HTTP != nil:
		return "the server speaks binary Thrift and not HTTP: leave out http"
	case f.service == serviceMetastore && config.usesSASL():
		return "the server asks for no login: if that is as it should be, leave out kerberos and plain"
	}
	return ""
}

func settingMismatch(setting string, isSet bool, set, unset string) string {
	value := unset
	if isSet {
		value = set
	}
	return fmt.Sprintf("the server uses the %s %s: set %s = %q", value, setting, setting, value)
}
