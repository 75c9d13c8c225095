package org.kegver.web.internal.data;

import java.security.cert.X509Certificate;
import java.util.List;

/**
 * A part of the service that expects client certificates from some CAs. The TLS handshake accepts
 * those; what a certificate may then do is decided afterwards.
 */
public interface ClientTrust {
  List<X509Certificate> clientCas();
}
