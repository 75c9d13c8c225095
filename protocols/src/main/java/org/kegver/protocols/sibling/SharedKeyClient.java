package org.kegver.protocols.sibling;

import static org.kegver.sibling.format.DerWriter.bitString;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.threshold.ClientUpdate;
import org.kegver.protocols.internal.sharedkey.threshold.SharedKey;
import org.kegver.protocols.internal.transport.remotekey.Oaep;
import org.kegver.protocols.internal.transport.remotekey.PaddingHash;
import org.kegver.protocols.internal.transport.remotekey.PrivateOperation;
import org.kegver.protocols.internal.transport.remotekey.SignatureScheme;
import org.kegver.protocols.internal.transport.tls.SelfSignedCertificate;
import org.kegver.protocols.sibling.status.ClusterStatus;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Extensions.Extension;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SubjectKey;

/**
 * A shared key as one of the cluster's clients uses it. Safe across threads. An operation throws a
 * {@code PeerException} if too few servers answer, and a {@code CheatingException} if too few are
 * right. It follows a resharing once its folder has the new files.
 */
public final class SharedKeyClient implements AutoCloseable {
  public static final int DEFAULT_TIMEOUT_SECONDS = SharedKey.DEFAULT_TIMEOUT_SECONDS;

  /** A way to sign: PSS or PKCS#1 v1.5, with a hash such as "sha256". */
  public static final class Padding {
    private final SignatureScheme scheme;

    public Padding(String hash, boolean pss) {
      PaddingHash chosen =
          PaddingHash.named(hash)
              .filter(PaddingHash::signs)
              .orElseThrow(
                  () ->
                      new InputException(
                          "--hash takes sha256, sha384 or sha512, not " + Text.quote(hash)));
      scheme = pss ? SignatureScheme.pss(chosen) : SignatureScheme.pkcs1(chosen);
    }

    public AlgorithmIdentifier identifier() {
      return scheme.identifier();
    }

    private Bytes encoded() {
      try {
        return Bytes.of(identifier().getEncoded("DER"));
      } catch (IOException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static final String KEY_USAGE = "2.5.29.15";
  private static final String SUBJECT_KEY_ID = "2.5.29.14";
  private static final String AUTHORITY_KEY_ID = "2.5.29.35";

  /** A BIT STRING with digitalSignature, keyCertSign and cRLSign. */
  private static final Bytes USES_OF_A_CA = Bytes.fromHex("03020186");

  /** A new CA certificate is backdated by this much, for verifiers whose clocks are slow. */
  private static final Duration BACKDATING = Duration.ofHours(1);

  private final SharedKey key;
  private final Duration timeout;
  private final SecureRandom random = new SecureRandom();

  /**
   * Reads a client's folder, and asks no server yet.
   *
   * @param warnings gets a clause for each server that was wrong, where the others were enough
   */
  public SharedKeyClient(Path folder, Duration timeout, Consumer<String> warnings) {
    this.key = new SharedKey(new SharedKeyFolder(folder), timeout, warnings);
    this.timeout = timeout;
  }

  /**
   * Takes the files of a resharing into a client's folder, and returns their epoch.
   *
   * @param fingerprint what the new cluster's must be
   */
  public static String update(
      Path folder, Path from, String fingerprint, Consumer<String> warnings) {
    return ClientUpdate.run(
            new SharedKeyFolder(folder), new SharedKeyFolder(from), fingerprint, warnings)
        .hex();
  }

  /** Signs a message of any length. The servers see only its digest. */
  public Bytes sign(Padding padding, InputStream message) throws IOException {
    return padding.scheme.sign(key.operation(), padding.scheme.hash().of(message), random);
  }

  public Bytes sign(Padding padding, Bytes message) {
    return padding.scheme.sign(key.operation(), padding.scheme.hash().of(message), random);
  }

  /** A reader that decrypts a file with an OAEP ciphertext, raw or in Base64. */
  public BoundedReads.Reader<Bytes> decrypter(String hash, String maskHash, Bytes label) {
    Oaep oaep = new Oaep(oaepHash(hash), oaepHash(maskHash), label);
    return file ->
        oaep.decrypt(key.operation(), Oaep.readCiphertext(file, key.operation().length()))
            .orElseThrow(() -> new InputException(Oaep.BAD_CIPHERTEXT));
  }

  /** A PKCS#10 request for the key. The result is in DER. */
  public Bytes request(Padding padding, DistinguishedName subject, List<AltName> names) {
    Bytes contents =
        Request.contents(publicKey(), subject.encoded(), AltName.encode(names), Optional.empty());
    return sequence(contents, padding.encoded(), bitString(sign(padding, contents)));
  }

  /** A self-signed CA certificate. An empty path length allows any number of CAs below it. */
  public Bytes caCertificate(
      Padding padding,
      DistinguishedName subject,
      Instant now,
      int days,
      Optional<Integer> pathLength) {
    // RFC 5280, 4.2.1.2, method 1.
    Bytes keyId =
        PaddingHash.SHA1.of(
            DerWriter.integers(
                List.of(key.operation().modulus(), key.operation().publicExponent())));
    Bytes depth = pathLength.map(length -> DerWriter.integer(length)).orElse(Bytes.EMPTY);
    List<Extension> extensions =
        List.of(
            new Extension(Oids.BASIC_CONSTRAINTS, true, sequence(DerWriter.bool(true), depth)),
            new Extension(KEY_USAGE, true, USES_OF_A_CA),
            new Extension(SUBJECT_KEY_ID, false, DerWriter.octets(keyId)),
            new Extension(
                AUTHORITY_KEY_ID, false, sequence(DerWriter.element(Tag.primitive(0), keyId))));
    Instant end = now.plus(Duration.ofDays(days));
    return new SelfSignedCertificate(
            subject.encoded(), publicKey(), now.minus(BACKDATING), end, extensions)
        .sign(padding.encoded(), contents -> sign(padding, contents), random);
  }

  /** The certificates of a file in any form, the first of which must be for this key. */
  public List<X509Certificate> chainOf(byte[] file) {
    return key.operation().chainOf(file);
  }

  /** Asks each server whether it answers with this client's epoch. No server logs that. */
  public ClusterStatus probe(Duration limit) {
    return key.probe(limit);
  }

  /** What the servers last answered. This asks none of them, and does not wait. */
  public ClusterStatus status() {
    return key.status();
  }

  /** The longest that one operation waits for servers, proofs included. */
  public Duration longestWait() {
    return SharedKey.longestWait(timeout);
  }

  @Override
  public void close() {
    key.close();
  }

  private Bytes publicKey() {
    PrivateOperation rsa = key.operation();
    return new SubjectKey.Rsa(rsa.modulus(), rsa.publicExponent(), true).canonical();
  }

  private static PaddingHash oaepHash(String name) {
    return PaddingHash.named(name)
        .orElseThrow(
            () ->
                new InputException(
                    "OAEP takes sha1, sha224, sha256, sha384 or sha512, not " + Text.quote(name)));
  }
}
