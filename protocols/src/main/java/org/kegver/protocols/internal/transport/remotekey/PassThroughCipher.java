package org.kegver.protocols.internal.transport.remotekey;

import java.math.BigInteger;
import java.util.Arrays;
import org.bouncycastle.crypto.AsymmetricBlockCipher;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.crypto.params.RSAKeyParameters;

/** Stands in for RSA under Bouncy Castle's paddings, so that they pad and unpad and do no more. */
final class PassThroughCipher implements AsymmetricBlockCipher {
  private final BigInteger modulus;
  private boolean padding;

  PassThroughCipher(BigInteger modulus) {
    this.modulus = modulus;
  }

  static int length(BigInteger modulus) {
    return (modulus.bitLength() + Byte.SIZE - 1) / Byte.SIZE;
  }

  /** Paddings read only this key's size and that it is private. The flag skips a prime test. */
  RSAKeyParameters key() {
    return new RSAKeyParameters(true, modulus, BigInteger.ONE, true);
  }

  @Override
  public void init(boolean forEncryption, CipherParameters parameters) {
    padding = forEncryption;
  }

  /** A padded block is handled without its leading zero. */
  @Override
  public int getInputBlockSize() {
    return length(modulus) - (padding ? 1 : 0);
  }

  @Override
  public int getOutputBlockSize() {
    return length(modulus) - (padding ? 0 : 1);
  }

  @Override
  public byte[] processBlock(byte[] input, int offset, int length) {
    return Arrays.copyOfRange(input, offset, offset + length);
  }
}
