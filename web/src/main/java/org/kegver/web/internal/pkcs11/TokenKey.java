package org.kegver.web.internal.pkcs11;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.DigestInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.crypto.signers.PlainDSAEncoding;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.DefaultSignatureAlgorithmIdentifierFinder;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.pkcs11.Cryptoki.Attribute;

/**
 * An RSA or EC key in a token. A method throws {@link TokenException} if the token is away, and
 * {@link InputException} if an operator must correct something.
 */
public final class TokenKey implements AutoCloseable {
  /** How long a signature may take, with the login before it. */
  public static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final Duration GENERATION = Duration.ofMinutes(10);
  private static final long CKA_CLASS = 0;
  private static final long CKA_TOKEN = 1;
  private static final long CKA_PRIVATE = 2;
  private static final long CKA_LABEL = 3;
  private static final long CKA_KEY_TYPE = 0x100;
  private static final long CKA_ID = 0x102;
  private static final long CKA_SENSITIVE = 0x103;
  private static final long CKA_DECRYPT = 0x105;
  private static final long CKA_UNWRAP = 0x107;
  private static final long CKA_SIGN = 0x108;
  private static final long CKA_VERIFY = 0x10a;
  private static final long CKA_DERIVE = 0x10c;
  private static final long CKA_MODULUS = 0x120;
  private static final long CKA_MODULUS_BITS = 0x121;
  private static final long CKA_PUBLIC_EXPONENT = 0x122;
  private static final long CKA_EXTRACTABLE = 0x162;
  private static final long CKA_EC_PARAMS = 0x180;
  private static final long CKA_EC_POINT = 0x181;
  private static final long CKO_PUBLIC_KEY = 2;
  private static final long CKO_PRIVATE_KEY = 3;
  private static final long CKK_RSA = 0;
  private static final long CKM_RSA_PKCS_KEY_PAIR_GEN = 0;
  private static final long CKM_RSA_PKCS = 1;
  private static final long CKM_EC_KEY_PAIR_GEN = 0x1040;
  private static final long CKM_ECDSA = 0x1041;

  private final Pkcs11Settings settings;
  private final DataFolder folder;
  private final TokenSessions sessions;

  /** Loads the library, but does not ask for the token. */
  public TokenKey(Pkcs11Settings settings, DataFolder folder) {
    this.settings = settings;
    this.folder = folder;
    this.sessions = TokenSessions.of(folder.file(settings.library()));
  }

  public boolean exists() {
    return run((library, session) -> find(library, session, CKO_PRIVATE_KEY)).isPresent();
  }

  /** Makes a key that can only sign, and that the token never gives out. */
  public void generate(boolean isRsa, int bits) throws IOException {
    List<Attribute> both =
        List.of(
            Attribute.of(CKA_TOKEN, true),
            label(),
            new Attribute(CKA_ID, RandomSecrets.random(16)));
    List<Attribute> open = new ArrayList<>(both);
    open.add(Attribute.of(CKA_VERIFY, true));
    if (isRsa) {
      open.add(Attribute.of(CKA_MODULUS_BITS, bits));
      open.add(new Attribute(CKA_PUBLIC_EXPONENT, Bytes.fromHex("010001")));
    } else {
      byte[] curve = ECNamedCurveTable.getOID("P-" + bits).getEncoded();
      open.add(new Attribute(CKA_EC_PARAMS, Bytes.of(curve)));
    }
    List<Attribute> secret = new ArrayList<>(both);
    for (long type : List.of(CKA_PRIVATE, CKA_SENSITIVE, CKA_SIGN)) {
      secret.add(Attribute.of(type, true));
    }
    for (long type : List.of(CKA_EXTRACTABLE, CKA_DECRYPT, CKA_UNWRAP, CKA_DERIVE)) {
      secret.add(Attribute.of(type, false));
    }
    long mechanism = isRsa ? CKM_RSA_PKCS_KEY_PAIR_GEN : CKM_EC_KEY_PAIR_GEN;
    sessions.write(
        settings,
        folder,
        GENERATION,
        (library, session) -> {
          library.generate(session, mechanism, open, secret);
          return true;
        });
  }

  /** The public key that has the same label. */
  public PublicKey publicKey() throws IOException {
    if (readPublic(CKA_KEY_TYPE).equals(Attribute.of(CKA_KEY_TYPE, CKK_RSA).value())) {
      return Pki.publicKey(
          new SubjectPublicKeyInfo(
              new AlgorithmIdentifier(PKCSObjectIdentifiers.rsaEncryption, DERNull.INSTANCE),
              new RSAPublicKey(
                  new BigInteger(1, readPublic(CKA_MODULUS).toArray()),
                  new BigInteger(1, readPublic(CKA_PUBLIC_EXPONENT).toArray()))));
    }
    ASN1Primitive curve = ASN1Primitive.fromByteArray(readPublic(CKA_EC_PARAMS).toArray());
    byte[] point = readPublic(CKA_EC_POINT).toArray();
    // Some tokens leave out the OCTET STRING around the point, which the length gives away.
    boolean isBare = List.of(65, 97, 133).contains(point.length);
    return Pki.publicKey(
        new SubjectPublicKeyInfo(
            new AlgorithmIdentifier(X9ObjectIdentifiers.id_ecPublicKey, curve),
            isBare ? point : ASN1OctetString.getInstance(point).getOctets()));
  }

  /** A signer for one signature, which it gives out only if this public key verifies it. */
  public ContentSigner signer(PublicKey expected) {
    String algorithm = Pki.signatureAlgorithm(expected);
    ByteArrayOutputStream contents = new ByteArrayOutputStream();
    return new ContentSigner() {
      @Override
      public AlgorithmIdentifier getAlgorithmIdentifier() {
        return new DefaultSignatureAlgorithmIdentifierFinder().find(algorithm);
      }

      @Override
      public OutputStream getOutputStream() {
        return contents;
      }

      @Override
      public byte[] getSignature() {
        return sign(expected, contents.toByteArray());
      }
    };
  }

  /** Signs, and verifies the result, since a faulty RSA signature can reveal the key. */
  public byte[] sign(PublicKey expected, byte[] contents) {
    String algorithm = Pki.signatureAlgorithm(expected);
    try {
      byte[] hash = MessageDigest.getInstance("SHA-" + algorithm.substring(3, 6)).digest(contents);
      byte[] signature = expected instanceof ECPublicKey ec ? signEc(ec, hash) : signRsa(hash);
      Signature verifier = Signature.getInstance(algorithm);
      verifier.initVerify(expected);
      verifier.update(contents);
      if (verifier.verify(signature)) {
        return signature;
      }
    } catch (GeneralSecurityException | IOException | IllegalArgumentException otherSize) {
      throw mismatch();
    }
    throw mismatch();
  }

  @Override
  public void close() {
    sessions.close();
  }

  @Override
  public String toString() {
    return "the key "
        + Text.quote(settings.key())
        + " in the token "
        + Text.quote(settings.token());
  }

  private byte[] signEc(ECPublicKey expected, byte[] hash) throws IOException {
    BigInteger order = expected.getParams().getOrder();
    BigInteger[] pair = PlainDSAEncoding.INSTANCE.decode(order, signRaw(false, hash));
    return StandardDSAEncoding.INSTANCE.encode(order, pair[0], pair[1]);
  }

  private byte[] signRsa(byte[] hash) throws IOException {
    AlgorithmIdentifier sha256 =
        new AlgorithmIdentifier(NISTObjectIdentifiers.id_sha256, DERNull.INSTANCE);
    return signRaw(true, new DigestInfo(sha256, hash).getEncoded(ASN1Encoding.DER));
  }

  /** No handle is kept, since it may mean another object once the token has been away. */
  private byte[] signRaw(boolean isRsa, byte[] input) {
    return run(
        (library, session) -> {
          long key = find(library, session, CKO_PRIVATE_KEY).orElseThrow(() -> missing("private"));
          Attribute type = library.read(session, key, CKA_KEY_TYPE);
          if (isRsa != type.equals(Attribute.of(CKA_KEY_TYPE, CKK_RSA))) {
            throw mismatch();
          }
          return library.sign(session, isRsa ? CKM_RSA_PKCS : CKM_ECDSA, key, input);
        });
  }

  private Bytes readPublic(long type) {
    return run(
        (library, session) -> {
          long key = find(library, session, CKO_PUBLIC_KEY).orElseThrow(() -> missing("public"));
          return library.read(session, key, type).value();
        });
  }

  private Optional<Long> find(Cryptoki library, long session, long kind) {
    List<Long> found = library.find(session, List.of(Attribute.of(CKA_CLASS, kind), label()));
    if (found.size() > 1) {
      throw new InputException(this + " is ambiguous, since several keys have that label");
    }
    return found.stream().findFirst();
  }

  private <T> T run(TokenSessions.Work<T> work) {
    return sessions.run(settings, folder, PATIENCE, work);
  }

  private Attribute label() {
    return new Attribute(CKA_LABEL, Bytes.utf8(settings.key()));
  }

  private InputException missing(String half) {
    return new InputException(
        "the token %s has no %s key with the label %s"
            .formatted(Text.quote(settings.token()), half, Text.quote(settings.key())));
  }

  private InputException mismatch() {
    return new InputException(this + " does not match the CA's public key");
  }
}
