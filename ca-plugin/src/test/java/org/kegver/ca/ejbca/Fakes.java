package org.kegver.ca.ejbca;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.List;
import org.bouncycastle.asn1.cmp.PKIBody;
import org.bouncycastle.asn1.cmp.PKIHeader;
import org.bouncycastle.asn1.cmp.PKIMessage;
import org.bouncycastle.asn1.pkcs.CertificationRequest;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.cesecore.certificates.ca.CA;
import org.cesecore.certificates.certificate.request.RequestMessage;
import org.cesecore.certificates.endentity.EndEntityInformation;
import org.cesecore.certificates.endentity.ExtendedInformation;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Request;

/** What EJBCA passes to the hooks, built on our declarations, and keys to enroll. */
final class Fakes {
  static final Sent VERIFIED = verified(KeyType.EC_P256);
  static final Sent OTHER_VERIFIED = verified(KeyType.EC_P384);
  static final Sent PLAIN = plain("EC", 256);
  static final Sent WEAK = plain("RSA", 1024);

  /** A request in DER, and its key. */
  record Sent(byte[] der, PublicKey key) {}

  private Fakes() {}

  /** Writes a configuration with a profile named after each mode, and audit for all others. */
  static Path configure(Path folder) throws IOException {
    Files.writeString(folder.resolve("params.pem"), TestCa.paramsPem());
    Files.write(folder.resolve("vectors.pem"), Vectors.file("params.pem"));
    return Files.writeString(
        folder.resolve("gate.conf"),
        """
        parameters = params.pem
        parameters = vectors.pem
        audit-log = audit.jsonl
        archive = archive
        require-ticket = false
        mode = audit
        profile.enforce = enforce
        profile.if-present = if-present
        """);
  }

  static List<String> records(Path folder) throws IOException {
    Path log = folder.resolve("audit.jsonl");
    return Files.exists(log) ? Files.readAllLines(log) : List.of();
  }

  /** An end entity as REST, the web service and CMP leave it: with no request. */
  static EndEntityInformation user(String name) {
    return user(name, null);
  }

  static EndEntityInformation user(String name, byte[] storedRequest) {
    return new EndEntityInformation() {
      @Override
      public String getUsername() {
        return name;
      }

      @Override
      public int getCertificateProfileId() {
        return 7;
      }

      @Override
      public ExtendedInformation getExtendedInformation() {
        return storedRequest == null
            ? null
            : new ExtendedInformation() {
              @Override
              public byte[] getCertificateRequest() {
                return storedRequest;
              }
            };
      }
    };
  }

  static byte[] der(byte[] file) {
    try {
      return Request.read(file).encoded().toArray();
    } catch (FormatException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Sent verified(KeyType type) {
    Prover.Result result = TestCa.offline(type);
    return new Sent(result.request(), result.keyPair().getPublic());
  }

  private static Sent plain(String algorithm, int bits) {
    var key = Seeded.keyPair(algorithm, bits, "a plain key for EJBCA");
    return new Sent(TestCa.plainRequest(key), key.getPublic());
  }

  /** A CA of a version with hybrid certificates. It stands for its own token too. */
  public record CaWithToken(String algorithm) implements CA {
    public CaWithToken getCAToken() {
      return this;
    }

    public String getAlternativeSignatureAlgorithm() {
      return algorithm;
    }
  }

  /** A key with no PKCS#10 request, as in CRMF. */
  public static class BareKey implements RequestMessage {
    String username;
    private final PublicKey key;

    BareKey(String username, PublicKey key) {
      this.username = username;
      this.key = key;
    }

    @Override
    public String getUsername() {
      return username;
    }

    @Override
    public PublicKey getRequestPublicKey() {
      return key;
    }
  }

  /** Found by its simple name, and read by its field's. */
  public static final class PKCS10RequestMessage extends BareKey {
    final byte[] p10msg;

    PKCS10RequestMessage(String username, Sent sent) {
      super(username, sent.key());
      p10msg = sent.der();
    }
  }

  /** A PKCS#10 message of a version that has only the getter. */
  public static final class WithGetter extends BareKey {
    private final byte[] der;

    WithGetter(String username, Sent sent) {
      super(username, sent.key());
      der = sent.der();
    }

    public PKCS10CertificationRequest getCertificationRequest() throws IOException {
      return new PKCS10CertificationRequest(der);
    }
  }

  /** CMP's p10cr. */
  public static final class P10cr extends BareKey {
    private final byte[] der;

    P10cr(String username, Sent sent) {
      super(username, sent.key());
      der = sent.der();
    }

    public PKIMessage getPKIMessage() {
      GeneralName nobody = PKIHeader.NULL_NAME;
      return new PKIMessage(
          new PKIHeader(PKIHeader.CMP_2000, nobody, nobody),
          new PKIBody(PKIBody.TYPE_P10_CERT_REQ, CertificationRequest.getInstance(der)));
    }
  }
}
