package org.kegver.protocols.internal.transport.tls;

import static org.kegver.sibling.format.DerWriter.bitString;
import static org.kegver.sibling.format.DerWriter.element;
import static org.kegver.sibling.format.DerWriter.explicit;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.utf8;

import java.math.BigInteger;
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
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.format.UserFile;

/** A party's own card, and the private key that proves it. */
public final class PartyIdentity {
  private static final String SIGNATURE = "SHA256withECDSA";
  private static final String ECDSA_WITH_SHA256 = "1.2.840.10045.4.3.2";
  private static final String COMMON_NAME = "2.5.4.3";
  private static final String BASIC_CONSTRAINTS = "2.5.29.19";

  /** RFC 5280, 4.1.2.5: the date of a certificate that does not expire. */
  private static final Instant NEVER = Instant.parse("9999-12-31T23:59:59Z");

  private static final Instant END_OF_UTC_TIME = Instant.parse("2050-01-01T00:00:00Z");

  private final PartyCertificate card;
  private final PrivateKey key;

  private PartyIdentity(PartyCertificate card, PrivateKey key) {
    this.card = card;
    this.key = key;
  }

  /** A new key and its card. A server has an address, and a client has none. */
  public static PartyIdentity generate(
      String name, Optional<Address> address, Clock clock, SecureRandom random) {
    Bytes commonName = sequence(oid(COMMON_NAME), utf8(PartyCertificate.requireName(name)));
    Bytes subject = sequence(element(Tag.SET, commonName));
    Bytes algorithm = sequence(oid(ECDSA_WITH_SHA256));
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"), random);
      KeyPair pair = generator.generateKeyPair();
      Bytes contents =
          sequence(
              explicit(0, integer(2)),
              integer(new BigInteger(126, random).setBit(126)),
              algorithm,
              subject,
              sequence(time(clock.instant()), time(NEVER)),
              subject,
              Bytes.of(pair.getPublic().getEncoded()),
              explicit(3, extensions(address)));
      Bytes signature = Bytes.of(sign(pair.getPrivate(), contents));
      return new PartyIdentity(
          PartyCertificate.decode(sequence(contents, algorithm, bitString(signature))),
          pair.getPrivate());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java platform cannot make a P-256 key", e);
    }
  }

  /** Joins a key file in any form to the one of these cards that is its own. */
  public static Optional<PartyIdentity> read(byte[] keyFile, Collection<PartyCertificate> cards) {
    try {
      byte[] der = UserFile.read(keyFile).one(FileKind.PRIVATE_KEY).toArray();
      PrivateKey key = KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(der));
      Bytes probe = Bytes.utf8("KEGVER: does this key fit the certificate?");
      byte[] signature = sign(key, probe);
      for (PartyCertificate card : cards) {
        Signature verifier = Signature.getInstance(SIGNATURE);
        verifier.initVerify(card.certificate().getPublicKey());
        verifier.update(probe.toArray());
        if (verifier.verify(signature)) {
          return Optional.of(new PartyIdentity(card, key));
        }
      }
      return Optional.empty();
    } catch (FormatException e) {
      throw new InputException(e.getMessage());
    } catch (GeneralSecurityException e) {
      throw new InputException("this is not a P-256 private key in PKCS#8");
    }
  }

  public PartyCertificate card() {
    return card;
  }

  public String name() {
    return card.name();
  }

  public PrivateKey key() {
    return key;
  }

  /** The private key in PKCS#8, with no password. */
  public String keyPem() {
    return FileKind.PRIVATE_KEY.pem(Bytes.of(key.getEncoded()));
  }

  private static byte[] sign(PrivateKey key, Bytes contents) throws GeneralSecurityException {
    Signature signer = Signature.getInstance(SIGNATURE);
    signer.initSign(key);
    signer.update(contents.toArray());
    return signer.sign();
  }

  private static Bytes extensions(Optional<Address> address) {
    Bytes notACa = sequence(oid(BASIC_CONSTRAINTS), DerWriter.bool(true), octets(sequence()));
    if (address.isEmpty()) {
      return sequence(notACa);
    }
    Bytes uri =
        element(Tag.primitive(6), Bytes.utf8(PartyCertificate.SCHEME + address.orElseThrow()));
    return sequence(notACa, sequence(oid(Oids.SUBJECT_ALT_NAME), octets(sequence(uri))));
  }

  private static Bytes time(Instant time) {
    DateTimeFormatter utcTime =
        DateTimeFormatter.ofPattern("yyMMddHHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    return time.isBefore(END_OF_UTC_TIME)
        ? element(Tag.UTC_TIME, Bytes.utf8(utcTime.format(time)))
        : DerWriter.time(time);
  }

  @Override
  public String toString() {
    return "the identity of " + name();
  }
}
