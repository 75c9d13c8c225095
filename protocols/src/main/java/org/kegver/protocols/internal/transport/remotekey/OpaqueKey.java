package org.kegver.protocols.internal.transport.remotekey;

import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.math.BigInteger;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.PrivateKey;
import java.security.interfaces.RSAKey;
import org.jspecify.annotations.Nullable;

/** A JCA private key that is held elsewhere. It exposes its modulus and no secret. */
public final class OpaqueKey implements PrivateKey, RSAKey {
  private static final long serialVersionUID = 1L;

  private final transient PrivateOperation operation;

  public OpaqueKey(PrivateOperation operation) {
    this.operation = operation;
  }

  static PrivateOperation operationOf(@Nullable Key key) throws InvalidKeyException {
    if (key instanceof OpaqueKey ours) {
      return ours.operation;
    }
    throw new InvalidKeyException("this provider works only with the private keys that it gave");
  }

  @Override
  public String getAlgorithm() {
    return "RSA";
  }

  @Override
  public @Nullable String getFormat() {
    return null;
  }

  @Override
  public byte @Nullable [] getEncoded() {
    return null;
  }

  @Override
  public BigInteger getModulus() {
    return operation.modulus();
  }

  @Override
  public String toString() {
    return "an RSA key of " + getModulus().bitLength() + " bits that is held elsewhere";
  }

  private void writeObject(ObjectOutputStream unused) throws IOException {
    throw new NotSerializableException(toString());
  }
}
