package org.kegver.sibling.pkix;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;

/**
 * The hashes that requests are signed with, and the OIDs of each: alone, with PKCS#1 v1.5, with
 * ECDSA and with DSA. The CA, not KEGVER, decides which of them are strong enough.
 */
enum SignatureHash {
  MD5("MD5", "1.2.840.113549.2.5", Arcs.PKCS1 + 4, "", ""),
  SHA1("SHA-1", "1.3.14.3.2.26", Arcs.PKCS1 + 5, Arcs.ECDSA + 1, "1.2.840.10040.4.3"),
  SHA224("SHA-224", Arcs.HASH + 4, Arcs.PKCS1 + 14, Arcs.ECDSA + "3.1", Arcs.NIST + 1),
  SHA256("SHA-256", Arcs.HASH + 1, Arcs.PKCS1 + 11, Arcs.ECDSA + "3.2", Arcs.NIST + 2),
  SHA384("SHA-384", Arcs.HASH + 2, Arcs.PKCS1 + 12, Arcs.ECDSA + "3.3", Arcs.NIST + 3),
  SHA512("SHA-512", Arcs.HASH + 3, Arcs.PKCS1 + 13, Arcs.ECDSA + "3.4", Arcs.NIST + 4),
  SHA512_224("SHA-512/224", Arcs.HASH + 5, Arcs.PKCS1 + 15, "", ""),
  SHA512_256("SHA-512/256", Arcs.HASH + 6, Arcs.PKCS1 + 16, "", ""),
  SHA3_224("SHA3-224", Arcs.HASH + 7, Arcs.NIST + 13, Arcs.NIST + 9, Arcs.NIST + 5),
  SHA3_256("SHA3-256", Arcs.HASH + 8, Arcs.NIST + 14, Arcs.NIST + 10, Arcs.NIST + 6),
  SHA3_384("SHA3-384", Arcs.HASH + 9, Arcs.NIST + 15, Arcs.NIST + 11, Arcs.NIST + 7),
  SHA3_512("SHA3-512", Arcs.HASH + 10, Arcs.NIST + 16, Arcs.NIST + 12, Arcs.NIST + 8);

  final String digestName;
  final String oid;
  final String withRsa;
  final String withEcdsa;
  final String withDsa;

  SignatureHash(String digestName, String oid, String withRsa, String withEcdsa, String withDsa) {
    this.digestName = digestName;
    this.oid = oid;
    this.withRsa = withRsa;
    this.withEcdsa = withEcdsa;
    this.withDsa = withDsa;
  }

  static Optional<SignatureHash> find(Function<SignatureHash, String> column, String oid) {
    return Arrays.stream(values()).filter(hash -> column.apply(hash).equals(oid)).findFirst();
  }

  /** The JCA's name, such as SHA256withRSA. */
  String signatureName(String keyAlgorithm) {
    return digestName.replace("SHA-", "SHA") + "with" + keyAlgorithm;
  }

  private static final class Arcs {
    static final String HASH = "2.16.840.1.101.3.4.2.";
    static final String NIST = "2.16.840.1.101.3.4.3.";
    static final String PKCS1 = "1.2.840.113549.1.1.";
    static final String ECDSA = "1.2.840.10045.4.";
  }
}
