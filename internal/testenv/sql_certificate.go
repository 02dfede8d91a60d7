package testenv

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"os"
	"path/filepath"
	"time"
)

const (
	sqlCertificateFile = "server.crt"
	sqlKeyFile         = "server.key"
)

// writeSQLCertificate writes a key and a certificate for localhost, and returns their authority.
func writeSQLCertificate(dir string) (caPEM string, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return "", err
	}
	from, until := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	authority := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Test database authority"}, NotBefore: from, NotAfter: until,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	server := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Test database"}, NotBefore: from, NotAfter: until,
		DNSNames: []string{"localhost"},
	}
	authorityDER, authorityErr := x509.CreateCertificate(rand.Reader, authority, authority, key.Public(), key)
	serverDER, serverErr := x509.CreateCertificate(rand.Reader, server, authority, key.Public(), key)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(authorityErr, serverErr, keyErr); err != nil {
		return "", err
	}

	encode := func(kind string, der []byte) []byte { return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}) }
	return string(encode("CERTIFICATE", authorityDER)), errors.Join(
		os.WriteFile(filepath.Join(dir, sqlCertificateFile), encode("CERTIFICATE", serverDER), 0o600),
		os.WriteFile(filepath.Join(dir, sqlKeyFile), encode("PRIVATE KEY", keyDER), 0o600),
	)
}
