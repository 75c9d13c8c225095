package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.kegver.Receipt;
import org.kegver.evidence.internal.compact.HashIndex;
import org.kegver.evidence.sibling.ledger.LedgerRow.Decision;
import org.kegver.evidence.sibling.ledger.LedgerRow.Issued;
import org.kegver.evidence.sibling.ledger.LedgerRow.PolicyVersion;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;

/**
 * The part of {@link RuleCheck} that holds each enrollment to its requester's profile, as the
 * decision's policy has it. Each method throws if its row breaks a rule.
 */
final class ProfileCheck {
  private final List<Profile> versions = new ArrayList<>();

  /** For each enrollment, a place in {@link #versions}. It stays for a second certificate. */
  private final HashIndex enrollments = new HashIndex();

  void decision(
      LedgerEntry entry, Decision row, String name, PolicyVersion policy, Optional<Receipt> receipt)
      throws FormatException {
    Profile profile =
        policy.profile(name).orElseThrow(() -> new FormatException("its policy lacks its profile"));
    if (!row.takesCertificatesBack()) {
      if (!versions.contains(profile)) {
        versions.add(profile);
      }
      enrollments.put(Long.toString(entry.seq()), versions.indexOf(profile));
    }
    require(
        row.report().keyType().filter(profile.keyTypes()::contains).isPresent(),
        "its profile does not allow its type of key");
    require(
        !row.isRenewal()
            || receipt.isEmpty()
            || profile.allowsKeyAge(receipt.orElseThrow().verifiedAt(), entry.time()),
        "it renews a key that is older than its profile allows");
  }

  /** An outside CA sets the lifetime and the usages by a profile of its own. */
  void certificate(Issued row, Instant time) throws FormatException {
    int place = enrollments.get(Long.toString(row.enrollment()));
    if (place == HashIndex.ABSENT || versions.get(place).leavesUsagesToCa()) {
      return;
    }
    Profile profile = versions.get(place);
    Certificate certificate = Certificate.decode(row.certificate());
    // The instances' clocks may differ a little.
    Instant latest = time.plus(Duration.parse(profile.lifetime())).plus(Duration.ofMinutes(1));
    require(
        !certificate.notAfter().isAfter(latest),
        "its certificate lasts longer than its profile allows");
    try {
      X509Certificate parsed =
          (X509Certificate)
              CertificateFactory.getInstance("X.509")
                  .generateCertificate(new ByteArrayInputStream(row.certificate().toArray()));
      // A certificate without one of these extensions is good for every usage.
      List<String> purposes = parsed.getExtendedKeyUsage();
      boolean[] bits = parsed.getKeyUsage();
      require(
          purposes != null
              && profile.purposesFor(Names.of(certificate)).containsAll(purposes)
              && bits != null
              && IntStream.range(0, bits.length).allMatch(bit -> !bits[bit] || profile.sets(bit)),
          "its certificate has a usage that its profile lacks");
    } catch (CertificateException e) {
      throw new FormatException("its certificate cannot be read");
    }
  }
}
