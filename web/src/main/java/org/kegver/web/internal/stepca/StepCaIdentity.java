package org.kegver.web.internal.stepca;

import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import javax.naming.ldap.Rdn;
import javax.security.auth.x500.X500Principal;
import org.kegver.InputException;
import org.kegver.Receipt;
import org.kegver.web.internal.data.CaCertificates;
import org.kegver.web.internal.data.ClientTrust;
import org.kegver.web.internal.data.DataFolder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.stereotype.Component;

/**
 * Distinguishes step-ca's own TLS certificate from those that it issues to others. Its key changes
 * daily, so it cannot be pinned. But it is the only one that no provisioner made.
 */
@Component
@ConditionalOnProperty(Webhook.SWITCH)
final class StepCaIdentity implements ClientTrust {
  /** The extension that a provisioner adds to each certificate, and that renewal copies. */
  private static final String PROVISIONER = "1.3.6.1.4.1.37476.9000.64.1";

  private final CaCertificates intermediates;
  private final X500Principal subject;

  StepCaIdentity(StepCaSettings settings, DataFolder folder) {
    if (settings.intermediate().isBlank() || settings.commonName().isBlank()) {
      throw new InputException("kegver.step-ca: intermediate and common-name must not be empty");
    }
    this.intermediates = CaCertificates.read(folder, List.of(settings.intermediate()));
    this.subject = subjectOf(settings.commonName());
  }

  @Override
  public List<X509Certificate> clientCas() {
    return intermediates.clientCas();
  }

  /** No user may get this name, since a certificate without a Receipt could pass as step-ca's. */
  boolean isOwnName(String commonName) {
    return subjectOf(commonName).equals(subject);
  }

  private static X500Principal subjectOf(String commonName) {
    return new X500Principal("CN=" + Rdn.escapeValue(commonName));
  }

  /** Why a client with this chain is not step-ca; empty if it is. */
  Optional<String> doubt(List<X509Certificate> chain) {
    if (chain.isEmpty()) {
      return Optional.of("it sent no certificate");
    }
    X509Certificate own = chain.get(0);
    // The rest of the chain is left out, so that no CA below step-ca can vouch.
    if (!intermediates.vouchFor(List.of(own))) {
      return Optional.of("its certificate is not a current one from kegver.step-ca.intermediate");
    }
    if (own.getExtensionValue(PROVISIONER) != null || own.getExtensionValue(Receipt.OID) != null) {
      return Optional.of("its certificate came from a provisioner");
    }
    return own.getSubjectX500Principal().equals(subject)
        ? Optional.empty()
        : Optional.of("its certificate is not for kegver.step-ca.common-name");
  }
}
