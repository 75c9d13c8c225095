package org.kegver.web.internal.issuer;

import java.io.IOException;
import java.io.PrintStream;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.util.Optional;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.params.RSAPrivateCrtKeyParameters;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.crypto.util.SubjectPublicKeyInfoFactory;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.math.SplitMultiplier;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.PrivateKeys;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.pkcs11.Pkcs11Settings;
import org.kegver.web.internal.pkcs11.TokenKey;

/**
 * The CSR that a root signs to make the built-in CA an intermediate.
 *
 * @param type of the key; empty for the one that is there, or else for ec-p256
 */
public record IntermediateRequest(DistinguishedName subject, Optional<KeyType> type) {
  private static final SecureRandom RANDOM = new SecureRandom();

  /** The CSR in PEM, for the key that the settings name. A missing key is made in that place. */
  public String make(
      DataFolder folder, CaSettings ca, KeyFileSettings file, Pkcs11Settings token, PrintStream log)
      throws IOException, GeneralSecurityException {
    CaKeys.requireOnePlace(ca, file, token);
    if (ca.issuer() != CaSettings.Kind.BUILT_IN || !ca.sharedKey().isEmpty()) {
      throw new InputException(
          "these settings name an outside CA or a shared key, so the service has no CA key of its own");
    }
    return token.isGiven() ? inToken(folder, token, log) : inFile(folder, file, log);
  }

  private String inToken(DataFolder folder, Pkcs11Settings token, PrintStream log)
      throws IOException {
    try (TokenKey key = new TokenKey(token, folder)) {
      boolean isNew = !key.exists();
      if (isNew) {
        key.generate(isRsa(), bits());
      }
      log.println((isNew ? "Made " : "Used ") + key + ".");
      PublicKey open = key.publicKey();
      return sign(open, key.signer(open));
    }
  }

  private String inFile(DataFolder folder, KeyFileSettings file, PrintStream log)
      throws IOException, GeneralSecurityException {
    boolean isNew = !folder.has(file.file());
    if (isNew) {
      char[] password = file.password().isGiven() ? file.password().read(folder) : null;
      KeyPairGenerator generator = KeyPairGenerator.getInstance(isRsa() ? "RSA" : "EC");
      generator.initialize(bits(), RANDOM);
      PrivateKey made = generator.generateKeyPair().getPrivate();
      folder.ensure(file.file(), () -> PrivateKeys.pem(made, password, RANDOM));
    } else if (folder.read(file.file(), IntermediateRequest::isDevelopmentKey)) {
      throw new InputException(
          folder.file(file.file())
              + " is the development CA's key; name a new file with --kegver.ca-key.file=FILE");
    }
    PrivateKey key = file.read(folder);
    log.println(
        (isNew ? "Made the key " : "Used the key ")
            + folder.file(file.file())
            + (file.password().isGiven() ? "." : ", which has no password."));
    return sign(publicHalf(key), Pki.signer(key));
  }

  /** The development CA's key file holds its certificate too. */
  private static boolean isDevelopmentKey(byte[] file) throws FormatException {
    return UserFile.read(file).kinds().contains(FileKind.CERTIFICATE)
        && CaKeys.isDevelopmentCa(Pki.certificates(file).get(0));
  }

  private String sign(PublicKey key, ContentSigner signer) throws IOException {
    String actual =
        key instanceof RSAPublicKey rsa
            ? "rsa-" + rsa.getModulus().bitLength()
            : "ec-p" + ((ECPublicKey) key).getParams().getOrder().bitLength();
    if (type.isPresent() && !code().equals(actual)) {
      throw new InputException(
          "that key is " + actual + "; leave out --key-type, or name a new key in the settings");
    }
    ExtensionsGenerator wanted = new ExtensionsGenerator();
    wanted.addExtension(Extension.basicConstraints, true, new BasicConstraints(0));
    wanted.addExtension(
        Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign));
    X500Name name = X500Name.getInstance(subject.encoded().toArray());
    return FileKind.REQUEST.pem(
        Bytes.of(
            new JcaPKCS10CertificationRequestBuilder(name, key)
                .addAttribute(PKCSObjectIdentifiers.pkcs_9_at_extensionRequest, wanted.generate())
                .build(signer)
                .getEncoded()));
  }

  private static PublicKey publicHalf(PrivateKey key) throws IOException {
    AsymmetricKeyParameter secret = PrivateKeyFactory.createKey(key.getEncoded());
    AsymmetricKeyParameter open;
    if (secret instanceof ECPrivateKeyParameters ec) {
      open =
          new ECPublicKeyParameters(
              new SplitMultiplier().multiply(ec.getParameters().getG(), ec.getD()),
              ec.getParameters());
    } else {
      RSAPrivateCrtKeyParameters rsa = (RSAPrivateCrtKeyParameters) secret;
      open = new RSAKeyParameters(false, rsa.getModulus(), rsa.getPublicExponent());
    }
    return Pki.publicKey(SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(open));
  }

  private String code() {
    return type.map(KeyType::code).orElse("ec-p256");
  }

  private boolean isRsa() {
    return code().startsWith("rsa");
  }

  private int bits() {
    return Integer.parseInt(code().replaceAll("\\D", ""));
  }
}
