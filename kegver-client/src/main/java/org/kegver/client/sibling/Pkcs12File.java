package org.kegver.client.sibling;

import static org.kegver.sibling.base.FormatException.require;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.PBEParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1EncodableVector;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Set;
import org.bouncycastle.asn1.DERBMPString;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.Attribute;
import org.bouncycastle.asn1.pkcs.CertBag;
import org.bouncycastle.asn1.pkcs.ContentInfo;
import org.bouncycastle.asn1.pkcs.EncryptedData;
import org.bouncycastle.asn1.pkcs.EncryptedPrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.EncryptionScheme;
import org.bouncycastle.asn1.pkcs.KeyDerivationFunc;
import org.bouncycastle.asn1.pkcs.MacData;
import org.bouncycastle.asn1.pkcs.PBES2Parameters;
import org.bouncycastle.asn1.pkcs.PBKDF2Params;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.Pfx;
import org.bouncycastle.asn1.pkcs.SafeBag;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.DigestInfo;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;

/**
 * Writes a key store (RFC 7292) with the JDK's algorithms and layout. The JDK's own writer takes
 * the rounds of the certificates and of the MAC only from properties of the whole JVM.
 */
final class Pkcs12File {
  /** Every part gets key.pem's iterations, as a guesser picks the weakest part. */
  private static final int ROUNDS = 600_000;

  private static final SecureRandom RANDOM = new SecureRandom();

  private Pkcs12File() {}

  /** Java 17 derives a store's keys only from passwords of printable ASCII. */
  static void requirePassword(char[] password) throws FormatException {
    for (char c : password) {
      require(c >= ' ' && c <= '~', "Java opens PKCS#12 only under a password of printable ASCII");
    }
  }

  /** A store with the key and its chain, under the alias {@code kegver}. */
  static byte[] of(CertifiedKey key, char[] password) throws FormatException {
    requirePassword(password);
    try {
      ASN1Set entry = attributes(key);
      ASN1Encodable[] parts = {keyPart(key, entry, password), chainPart(key, entry, password)};
      byte[] content = der(new DERSequence(parts));
      return der(new Pfx(data(content), mac(content, password)));
    } catch (GeneralSecurityException | IOException e) {
      throw new FormatException("Java cannot make a key store of it: " + e.getMessage());
    }
  }

  /** Readers pair a key with the certificate that has the same attributes. */
  private static ASN1Set attributes(CertifiedKey key) {
    byte[] id = key.certificate().encoded().sha256().toArray();
    return new DERSet(
        new ASN1Encodable[] {
          new Attribute(
              PKCSObjectIdentifiers.pkcs_9_at_friendlyName, new DERSet(new DERBMPString("kegver"))),
          new Attribute(
              PKCSObjectIdentifiers.pkcs_9_at_localKeyId, new DERSet(new DEROctetString(id)))
        });
  }

  private static ContentInfo keyPart(CertifiedKey key, ASN1Set entry, char[] password)
      throws GeneralSecurityException, IOException {
    EncryptedPrivateKeyInfo secret = encrypt(key.key().getEncoded(), password);
    return data(
        der(
            new DERSequence(
                new SafeBag(PKCSObjectIdentifiers.pkcs8ShroudedKeyBag, secret, entry))));
  }

  private static ContentInfo chainPart(CertifiedKey key, ASN1Set entry, char[] password)
      throws GeneralSecurityException, IOException {
    ASN1EncodableVector bags = new ASN1EncodableVector();
    for (Certificate certificate : key.chain()) {
      CertBag bag =
          new CertBag(
              PKCSObjectIdentifiers.x509Certificate,
              new DEROctetString(certificate.encoded().toArray()));
      bags.add(new SafeBag(PKCSObjectIdentifiers.certBag, bag, bags.size() == 0 ? entry : null));
    }
    EncryptedPrivateKeyInfo secret = encrypt(der(new DERSequence(bags)), password);
    return new ContentInfo(
        PKCSObjectIdentifiers.encryptedData,
        new EncryptedData(
            PKCSObjectIdentifiers.data,
            secret.getEncryptionAlgorithm(),
            new DEROctetString(secret.getEncryptedData())));
  }

  /** PBES2 (RFC 8018) with HMAC-SHA-256 and AES-256-CBC. */
  private static EncryptedPrivateKeyInfo encrypt(byte[] plain, char[] password)
      throws GeneralSecurityException {
    byte[] salt = random();
    byte[] iv = random();
    byte[] key =
        SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
            .generateSecret(new PBEKeySpec(password, salt, ROUNDS, 256))
            .getEncoded();
    Cipher cipher = Cipher.getInstance("AES/CBC/PKCS5Padding");
    cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new IvParameterSpec(iv));
    AlgorithmIdentifier hmac =
        new AlgorithmIdentifier(PKCSObjectIdentifiers.id_hmacWithSHA256, DERNull.INSTANCE);
    PBES2Parameters parameters =
        new PBES2Parameters(
            new KeyDerivationFunc(
                PKCSObjectIdentifiers.id_PBKDF2, new PBKDF2Params(salt, ROUNDS, key.length, hmac)),
            new EncryptionScheme(NISTObjectIdentifiers.id_aes256_CBC, new DEROctetString(iv)));
    return new EncryptedPrivateKeyInfo(
        new AlgorithmIdentifier(PKCSObjectIdentifiers.id_PBES2, parameters), cipher.doFinal(plain));
  }

  private static MacData mac(byte[] content, char[] password) throws GeneralSecurityException {
    byte[] salt = random();
    Mac mac = Mac.getInstance("HmacPBESHA256");
    mac.init(
        SecretKeyFactory.getInstance("PBE").generateSecret(new PBEKeySpec(password)),
        new PBEParameterSpec(salt, ROUNDS));
    AlgorithmIdentifier hash =
        new AlgorithmIdentifier(NISTObjectIdentifiers.id_sha256, DERNull.INSTANCE);
    return new MacData(new DigestInfo(hash, mac.doFinal(content)), salt, ROUNDS);
  }

  private static ContentInfo data(byte[] content) {
    return new ContentInfo(PKCSObjectIdentifiers.data, new DEROctetString(content));
  }

  private static byte[] der(ASN1Encodable value) throws IOException {
    return value.toASN1Primitive().getEncoded(ASN1Encoding.DER);
  }

  private static byte[] random() {
    byte[] bytes = new byte[16];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
