package org.cesecore.certificates.certificate.certextensions;

/** Stops a certificate from being issued. */
public class CertificateExtensionException extends Exception {
  private static final long serialVersionUID = 1L;

  public CertificateExtensionException(String message) {
    super(message);
  }
}
