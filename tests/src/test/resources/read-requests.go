// Reads certificate requests with crypto/x509, checks their signatures, and prints their names.
package main

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"log"
	"os"
)

func main() {
	for _, file := range os.Args[1:] {
		text, err := os.ReadFile(file)
		if err != nil {
			log.Fatal(err)
		}
		block, _ := pem.Decode(text)
		if block == nil {
			log.Fatalf("%s: not PEM", file)
		}
		request, err := x509.ParseCertificateRequest(block.Bytes)
		if err == nil {
			err = request.CheckSignature()
		}
		if err != nil {
			log.Fatalf("%s: %v", file, err)
		}
		fmt.Println(file, request.Subject, request.DNSNames, request.IPAddresses)
	}
}
