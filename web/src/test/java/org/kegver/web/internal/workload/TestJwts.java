package org.kegver.web.internal.workload;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Signs tokens with the claims of pkg/serviceaccount/claims.go in Kubernetes. */
public record TestJwts(ECKey key) {
  public static final String ISSUER = "https://cluster.test";
  public static final String NAMES =
      "DNS:{kubernetes.io/serviceaccount/name}.{kubernetes.io/namespace}.example.org,"
          + "URI:spiffe://example.org/ns/{kubernetes.io/namespace}/sa/{kubernetes.io/serviceaccount/name}";

  public static TestJwts withNewKey() {
    try {
      return new TestJwts(new ECKeyGenerator(Curve.P_256).keyIDFromThumbprint(true).generate());
    } catch (JOSEException e) {
      throw new AssertionError(e);
    }
  }

  /** The claims of a pod in the namespace pay, which last an hour. */
  public static JWTClaimsSet.Builder claims(String account, String pod) {
    long now = Instant.now().getEpochSecond();
    return new JWTClaimsSet.Builder()
        .issuer(ISSUER)
        .audience(List.of("kegver"))
        .subject("system:serviceaccount:pay:" + account)
        .claim("iat", now)
        .claim("nbf", now)
        .claim("exp", now + 3600)
        .claim(
            "kubernetes.io",
            Map.of(
                "namespace", "pay",
                "serviceaccount", Map.of("name", account, "uid", "1"),
                "pod", Map.of("name", "p-" + pod, "uid", pod)));
  }

  public String jwks() {
    return new JWKSet(key).toString();
  }

  public String sign(JWTClaimsSet.Builder claims) {
    try {
      return sign(claims, JWSAlgorithm.ES256, new ECDSASigner(key));
    } catch (JOSEException e) {
      throw new AssertionError(e);
    }
  }

  String sign(JWTClaimsSet.Builder claims, JWSAlgorithm algorithm, JWSSigner signer)
      throws JOSEException {
    SignedJWT jwt =
        new SignedJWT(
            new JWSHeader.Builder(algorithm).keyID(key.getKeyID()).build(), claims.build());
    jwt.sign(signer);
    return jwt.serialize();
  }
}
