package org.kegver.protocols.internal.transport.remotekey;

import java.io.IOException;
import java.math.BigInteger;
import org.bouncycastle.asn1.x509.DigestInfo;
import org.bouncycastle.crypto.CryptoException;
import org.bouncycastle.crypto.encodings.PKCS1Encoding;
import org.bouncycastle.crypto.signers.PSSSigner;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;

/** Everything that determines a signature's padded value, so that a server can rebuild it. */
public record SignatureInput(SignatureScheme scheme, Bytes digest, Bytes salt) {
  public SignatureInput {
    if (digest.length() != scheme.hash().length() || salt.length() != scheme.saltLength()) {
      throw new InputException("the digest or the salt has the wrong length");
    }
  }

  /** The value whose e-th root is the signature. */
  public BigInteger padded(BigInteger modulus) {
    scheme.requireFits(modulus);
    try {
      PassThroughCipher block = new PassThroughCipher(modulus);
      return new BigInteger(1, scheme.isPss() ? pss(block) : pkcs1(block));
    } catch (CryptoException | IOException e) {
      throw new IllegalStateException("a digest that fits could not be padded", e);
    }
  }

  private byte[] pkcs1(PassThroughCipher block) throws CryptoException, IOException {
    byte[] info = new DigestInfo(scheme.hash().identifier(), digest.toArray()).getEncoded("DER");
    PKCS1Encoding padding = new PKCS1Encoding(block);
    padding.init(true, block.key());
    return padding.processBlock(info, 0, info.length);
  }

  private byte[] pss(PassThroughCipher block) throws CryptoException {
    PSSSigner padding =
        PSSSigner.createRawSigner(
            block,
            scheme.hash().engine(),
            scheme.maskHash().orElseThrow().engine(),
            salt.toArray(),
            PSSSigner.TRAILER_IMPLICIT);
    padding.init(true, block.key());
    padding.update(digest.toArray(), 0, digest.length());
    return padding.generateSignature();
  }
}
