package org.kegver.tests;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;

/** A JWT issuer that the shared service trusts. It signs with the JDK alone. */
final class ClusterTokens {
  private static final KeyPair KEY = newKey();

  private ClusterTokens() {}

  /** Writes the issuer's key into this folder, and returns the service's arguments. */
  static String[] settings(Path folder) throws IOException {
    // The encoding ends with the two coordinates.
    byte[] encoded = KEY.getPublic().getEncoded();
    int end = encoded.length;
    Json key =
        new Json()
            .put("kty", "EC")
            .put("crv", "P-256")
            .put("x", base64(Arrays.copyOfRange(encoded, end - 64, end - 32)))
            .put("y", base64(Arrays.copyOfRange(encoded, end - 32, end)));
    Path jwks =
        Files.writeString(
            folder.resolve("jwks.json"), new Json().put("keys", List.of(key)).toString());
    String entry = "--kegver.jwt.issuers.cluster.";
    return new String[] {
      entry + "issuer=cluster",
      entry + "audience=kegver",
      entry + "names=DNS:{sub}.pods.test,URI:spiffe://pods.test/{sub}",
      entry + "instance-claim=pod",
      entry + "jwks-file=" + jwks
    };
  }

  static String sign(String account, String pod) throws GeneralSecurityException {
    Json claims =
        new Json()
            .put("iss", "cluster")
            .put("aud", "kegver")
            .put("sub", account)
            .put("pod", pod)
            .put("exp", Instant.now().getEpochSecond() + 3600);
    String signed = base64(new Json().put("alg", "ES256")) + "." + base64(claims);
    Signature signature = Signature.getInstance("SHA256withECDSAinP1363Format");
    signature.initSign(KEY.getPrivate());
    signature.update(Bytes.utf8(signed).toArray());
    return signed + "." + base64(signature.sign());
  }

  private static String base64(Json json) {
    return base64(Bytes.utf8(json.toString()).toArray());
  }

  private static String base64(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  private static KeyPair newKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }
}
