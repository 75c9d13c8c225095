package org.kegver.protocols.internal.transport.tls;

import static org.kegver.sibling.format.DerWriter.element;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.utf8;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.pkix.Extensions.Extension;

/** A party's own certificate, and the private key that proves it. */
public record PartyIdentity(PartyCertificate certificate, PrivateKey key) {
  static final String SIGNATURE = "SHA256withECDSA";
  private static final String ECDSA_WITH_SHA256 = "1.2.840.10045.4.3.2";
  private static final String NOT_A_KEY = "this is not a P-256 private key in PKCS#8";
  private static final String COMMON_NAME = "2.5.4.3";

  /** RFC 5280, 4.1.2.5: the date of a certificate that does not expire. */
  private static final Instant NEVER = Instant.parse("9999-12-31T23:59:59Z");

  /** A new key and its certificate. A server has an address, and a client has none. */
  public static PartyIdentity generate(
      String name, Optional<Address> address, Clock clock, SecureRandom random) {
    Bytes commonName = sequence(oid(COMMON_NAME), utf8(PartyCertificate.requireName(name)));
    Bytes subject = sequence(element(Tag.SET, commonName));

    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"), random);
      KeyPair pair = generator.generateKeyPair();
      Bytes publicKey = Bytes.of(pair.getPublic().getEncoded());
      Bytes der =
          new SelfSignedCertificate(subject, publicKey, clock.instant(), NEVER, extensions(address))
              .sign(
                  sequence(oid(ECDSA_WITH_SHA256)),
                  contents -> sign(pair.getPrivate(), contents),
                  random);
      return new PartyIdentity(PartyCertificate.decode(der), pair.getPrivate());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java platform cannot make a P-256 key", e);
    }
  }

  /** Joins a key file in any form to the one of these certificates that is its own. */
  public static Optional<PartyIdentity> read(
      byte[] keyFile, Collection<PartyCertificate> certificates) {
    byte[] der =
        FormatException.asInput(() -> UserFile.read(keyFile).one(FileKind.PRIVATE_KEY)).toArray();
    try {
      PrivateKey key = KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(der));
      Bytes probe = Bytes.utf8("KEGVER: does this key fit the certificate?");
      byte[] signature = sign(key, probe).toArray();
      for (PartyCertificate certificate : certificates) {
        Signature verifier = Signature.getInstance(SIGNATURE);
        verifier.initVerify(certificate.x509().getPublicKey());
        verifier.update(probe.toArray());
        if (verifier.verify(signature)) {
          return Optional.of(new PartyIdentity(certificate, key));
        }
      }
      return Optional.empty();

    } catch (GeneralSecurityException e) {
      throw new InputException(NOT_A_KEY);
    }
  }

  public String name() {
    return certificate.name();
  }

  /** The private key in PKCS#8, with no password. */
  public String keyPem() {
    return FileKind.PRIVATE_KEY.pem(Bytes.of(key.getEncoded()));
  }

  /** An ECDSA signature, which {@link PartyCertificate#verifies} checks. */
  public Bytes sign(Bytes contents) {
    return sign(key, contents);
  }

  private static Bytes sign(PrivateKey key, Bytes contents) {
    try {
      Signature signer = Signature.getInstance(SIGNATURE);
      signer.initSign(key);
      signer.update(contents.toArray());
      return Bytes.of(signer.sign());
    } catch (GeneralSecurityException e) {
      throw new InputException(NOT_A_KEY);
    }
  }

  private static List<Extension> extensions(Optional<Address> address) {
    Extension notACa = new Extension(Oids.BASIC_CONSTRAINTS, true, sequence());
    if (address.isEmpty()) {
      return List.of(notACa);
    }
    Bytes uri =
        element(Tag.primitive(6), Bytes.utf8(PartyCertificate.SCHEME + address.orElseThrow()));
    return List.of(notACa, new Extension(Oids.SUBJECT_ALT_NAME, false, sequence(uri)));
  }

  @Override
  public String toString() {
    return "the identity of " + name();
  }
}
