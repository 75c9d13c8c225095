package org.kegver.web.internal.tls;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPrivateKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.bc.BcX509ExtensionUtils;
import org.bouncycastle.crypto.Signer;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.params.ECNamedDomainParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.DSADigestSigner;
import org.bouncycastle.crypto.util.PrivateKeyInfoFactory;
import org.bouncycastle.crypto.util.SubjectPublicKeyInfoFactory;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.bc.BcContentSignerBuilder;
import org.kegver.sibling.math.SplitMultiplier;
import org.kegver.sibling.pkix.AltName;
import org.kegver.web.internal.data.KeyAndChain;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.data.StorageKey;

/**
 * The CAs that sign the service's TLS certificates once its first, self-signed one has ended. Each
 * lasts ten years, and a new one begins every five.
 *
 * <p>They are derived from the storage key and the first certificate, and are stored nowhere. So
 * all instances agree on them without a lock, and restoring an old backup loses none that a client
 * has learnt. Any change to the derivation or to the bytes of an anchor cuts off those clients.
 */
record TlsAnchors(StorageKey storageKey, KeyAndChain first) {
  private static final Duration INTERVAL = Duration.ofDays(1826);
  private static final Duration LIFE = INTERVAL.multipliedBy(2);
  private static final Duration SERVER_LIFE = Duration.ofDays(90);

  /** For clients whose clocks are behind. */
  private static final Duration BACKDATING = Duration.ofDays(1);

  private static final ECNamedDomainParameters CURVE =
      ECNamedDomainParameters.lookup(SECObjectIdentifiers.secp256r1);

  /** The anchors that are valid at this time, oldest first. There are one or two. */
  List<KeyAndChain> validAt(Instant time) {
    long newest = Math.max(0, Duration.between(origin(), time).dividedBy(INTERVAL));
    return LongStream.rangeClosed(Math.max(0, newest - 1), newest).mapToObj(this::anchor).toList();
  }

  /** A server certificate with a new key. Its chain ends in the anchor, which a client may pin. */
  static KeyAndChain issue(KeyAndChain anchor, List<AltName> names, Instant now) {
    X509Certificate ca = anchor.certificate();
    KeyPair pair = Pki.newKeyPair();
    SubjectPublicKeyInfo key = SubjectPublicKeyInfo.getInstance(pair.getPublic().getEncoded());
    Instant end = Collections.min(List.of(now.plus(SERVER_LIFE), ca.getNotAfter().toInstant()));
    BcX509ExtensionUtils ids = new BcX509ExtensionUtils();
    try {
      X509v3CertificateBuilder builder =
          new X509v3CertificateBuilder(
                  X500Name.getInstance(ca.getSubjectX500Principal().getEncoded()),
                  Pki.newSerial(),
                  Date.from(now.minus(BACKDATING)),
                  Date.from(end),
                  new X500Name("CN=KEGVER TLS server"),
                  key)
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
              .addExtension(
                  Extension.subjectKeyIdentifier, false, ids.createSubjectKeyIdentifier(key))
              .addExtension(
                  Extension.authorityKeyIdentifier,
                  false,
                  ids.createAuthorityKeyIdentifier(
                      SubjectPublicKeyInfo.getInstance(ca.getPublicKey().getEncoded())));
      addServerUse(builder, names);
      byte[] der = builder.build(Pki.signer(anchor.key())).getEncoded();
      return new KeyAndChain(pair.getPrivate(), List.of(Pki.certificates(der).get(0), ca));
    } catch (IOException e) {
      throw new IllegalStateException("every Java platform can sign with P-256", e);
    }
  }

  static void addServerUse(X509v3CertificateBuilder server, List<AltName> names)
      throws IOException {
    server
        .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
        .addExtension(
            Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
        .addExtension(Extension.subjectAlternativeName, false, AltName.encode(names).toArray());
  }

  private Instant origin() {
    return first.certificate().getNotBefore().toInstant();
  }

  private KeyAndChain anchor(long number) {
    // 512 bits leave no bias to speak of after the reduction (FIPS 186-5, A.2.1).
    BigInteger secret =
        new BigInteger(derive(number, "key 1") + derive(number, "key 2"), 16)
            .mod(CURVE.getN().subtract(BigInteger.ONE))
            .add(BigInteger.ONE);
    ECPrivateKeyParameters own = new ECPrivateKeyParameters(secret, CURVE);
    String label = derive(number, "label");
    X500Name name = new X500Name("CN=KEGVER TLS anchor " + label.substring(0, 8));
    Instant start = origin().plus(INTERVAL.multipliedBy(number));
    try {
      SubjectPublicKeyInfo key =
          SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(
              new ECPublicKeyParameters(
                  new SplitMultiplier().multiply(CURVE.getG(), secret), CURVE));
      byte[] der =
          new X509v3CertificateBuilder(
                  name,
                  new BigInteger(label.substring(8, 38), 16).setBit(120),
                  Date.from(start),
                  Date.from(start.plus(LIFE)),
                  Locale.ROOT,
                  name,
                  key)
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign))
              .addExtension(
                  Extension.subjectKeyIdentifier,
                  false,
                  new BcX509ExtensionUtils().createSubjectKeyIdentifier(key))
              .build(new DeterministicEcdsa().build(own))
              .getEncoded();
      byte[] pkcs8 = PrivateKeyInfoFactory.createPrivateKeyInfo(own).getEncoded();
      return new KeyAndChain(
          KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(pkcs8)),
          Pki.certificates(der));
    } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException("every Java platform can sign with P-256", e);
    }
  }

  /** The first key takes part, so that the storage key alone cannot pose as the service. */
  private String derive(long number, String part) {
    String firstKey = ((ECPrivateKey) first.key()).getS().toString(16);
    return storageKey.mac("tls-anchor", firstKey, Long.toString(number), part);
  }

  /** Signs as RFC 6979 says, so that an anchor has the same fingerprint on every instance. */
  private static final class DeterministicEcdsa extends BcContentSignerBuilder {
    DeterministicEcdsa() {
      super(
          new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256),
          new AlgorithmIdentifier(NISTObjectIdentifiers.id_sha256));
    }

    @Override
    protected Signer createSigner(AlgorithmIdentifier signature, AlgorithmIdentifier digest) {
      return new DSADigestSigner(SplitMultiplier.signer(new SHA256Digest()), new SHA256Digest());
    }
  }
}
