package org.kegver.protocols.sibling;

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
import org.kegver.protocols.internal.sharedkey.threshold.SharedKey;
import org.kegver.protocols.internal.transport.remotekey.CiphertextFiles;
import org.kegver.protocols.internal.transport.remotekey.KeyCertificates;
import org.kegver.protocols.internal.transport.remotekey.Oaep;
import org.kegver.protocols.internal.transport.remotekey.PaddingHash;
import org.kegver.protocols.internal.transport.remotekey.SignatureScheme;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.DistinguishedName;

/**
 * A shared key as one of the cluster's clients uses it. Safe across threads. An operation throws a
 * {@code PeerException} if too few servers answer, and a {@code CheatingException} if too few are
 * right.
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
  }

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
    this.key = SharedKey.open(SharedKeyFolder.at(folder), timeout, warnings);
    this.timeout = timeout;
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
        oaep.decrypt(key.operation(), CiphertextFiles.unwrap(file, key.operation().length()))
            .orElseThrow(() -> new InputException(Oaep.BAD_CIPHERTEXT));
  }

  /** A PKCS#10 request for the key. The result is in DER. */
  public Bytes request(Padding padding, DistinguishedName subject, List<AltName> names) {
    return KeyCertificates.request(
        key.operation(), padding.scheme, subject.encoded(), AltName.encode(names), random);
  }

  /** A self-signed CA certificate. An empty path length allows any number of CAs below it. */
  public Bytes caCertificate(
      Padding padding,
      DistinguishedName subject,
      Instant now,
      int days,
      Optional<Integer> pathLength) {
    KeyCertificates.Authority ca =
        new KeyCertificates.Authority(
            subject.encoded(), now.minus(BACKDATING), now.plus(Duration.ofDays(days)), pathLength);
    return KeyCertificates.selfSigned(key.operation(), padding.scheme, ca, random);
  }

  /** The certificates of a file in any form, the first of which must be for this key. */
  public List<X509Certificate> chainOf(byte[] file) {
    return KeyCertificates.chainOf(key.operation(), file);
  }

  /** Whether enough servers are connected. This asks them nothing, and waits a second at most. */
  public boolean isReachable() {
    return key.isReachable();
  }

  /** The longest that one operation waits for servers, proofs included. */
  public Duration longestWait() {
    return SharedKey.longestWait(timeout);
  }

  @Override
  public void close() {
    key.close();
  }

  private static PaddingHash oaepHash(String name) {
    return PaddingHash.named(name)
        .orElseThrow(
            () ->
                new InputException(
                    "OAEP takes sha1, sha224, sha256, sha384 or sha512, not " + Text.quote(name)));
  }
}
