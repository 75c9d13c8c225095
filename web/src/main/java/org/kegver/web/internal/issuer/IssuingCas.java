package org.kegver.web.internal.issuer;

import java.nio.charset.StandardCharsets;
import java.security.cert.X509Certificate;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.x509.Extension;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.Columns;
import org.kegver.web.internal.data.ClientTrust;
import org.kegver.web.internal.data.Pki;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Every CA that has signed a certificate in the ledger. The TLS handshake accepts their client
 * certificates, so that a holder from an earlier CA can renew under the present one.
 */
@Component
public record IssuingCas(JdbcClient db, Clock clock) implements ClientTrust {
  /**
   * One CA.
   *
   * @param issuer as in the setting {@code kegver.ca.issuer}
   * @param chain its own certificate first
   * @param crlUrl the CRL address that its newest certificate names
   * @param lastExpiry when the last of its certificates expires
   */
  public record Ca(
      String id,
      String issuer,
      List<X509Certificate> chain,
      Optional<String> crlUrl,
      Instant lastExpiry) {
    public X509Certificate certificate() {
      return chain.get(0);
    }

    public boolean isBuiltIn() {
      return issuer.equals(BuiltInCa.NAME);
    }
  }

  /** Hashes the CA's name and key, so that the id survives a renewal of the CA's certificate. */
  public static String id(X509Certificate ca) {
    return Bytes.concat(
            List.of(
                Bytes.of(ca.getSubjectX500Principal().getEncoded()),
                Bytes.of(ca.getPublicKey().getEncoded())))
        .sha256()
        .slice(0, 16)
        .hex();
  }

  /** The id of the first CA of a chain in DER; empty if the chain is. */
  public static Optional<String> id(List<Bytes> chain) {
    return chain.stream().findFirst().map(der -> id(Pki.certificates(der.toArray()).get(0)));
  }

  /** All CAs, beginning with the one whose issued certificates expire last. */
  public List<Ca> all() {
    return db.sql("select * from issuing_cas order by last_expiry desc, id")
        .query(IssuingCas::read)
        .list();
  }

  /** The CAs that have issued a certificate that has not expired. */
  public List<Ca> inUse() {
    Instant now = clock.instant();
    return all().stream().filter(ca -> !now.isAfter(ca.lastExpiry())).toList();
  }

  public Optional<Ca> find(String id) {
    return db.sql("select * from issuing_cas where id = ?")
        .param(Text.printable(id))
        .query(IssuingCas::read)
        .optional();
  }

  @Override
  public List<X509Certificate> clientCas() {
    return inUse().stream().map(Ca::certificate).toList();
  }

  /** The CA as one certificate shows it. */
  public static Ca signerOf(Certificate certificate, String issuer, List<Bytes> chain) {
    List<X509Certificate> cas =
        chain.stream().map(der -> Pki.certificates(der.toArray()).get(0)).toList();
    return new Ca(id(cas.get(0)), issuer, cas, crlUrl(certificate), certificate.notAfter());
  }

  /** Empty if the extension is malformed, as a certificate that exists must still be recorded. */
  private static Optional<String> crlUrl(Certificate certificate) {
    return certificate.extensions().all().stream()
        .filter(extension -> extension.type().equals(Extension.cRLDistributionPoints.getId()))
        .flatMap(extension -> Pki.crlUrls(extension.value().toArray()).stream())
        .map(Text::printable)
        .findFirst();
  }

  private static Ca read(ResultSet row, int number) throws SQLException {
    Columns columns = new Columns(row);
    return new Ca(
        row.getString("id"),
        row.getString("issuer"),
        Pki.certificates(row.getString("chain").getBytes(StandardCharsets.US_ASCII)),
        columns.text("crl_url"),
        columns.time("last_expiry"));
  }
}
