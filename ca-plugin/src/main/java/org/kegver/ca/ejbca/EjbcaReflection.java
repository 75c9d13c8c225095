package org.kegver.ca.ejbca;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Optional;
import org.bouncycastle.util.Encodable;
import org.cesecore.certificates.ca.CA;
import org.cesecore.certificates.certificate.request.RequestMessage;
import org.jspecify.annotations.Nullable;

/**
 * Uses reflection to reach what EJBCA does not pass to its hooks. If another EJBCA version hides
 * the request or the profile's name, the result is empty, which can only make the gate stricter.
 */
final class EjbcaReflection {
  private static final String HELPER = "org.ejbca.core.model.util.EjbLocalHelper";
  private static final String PROFILES =
      "org.cesecore.certificates.certificateprofile.CertificateProfileSession";
  private static final int CMP_P10CR = 4;

  private EjbcaReflection() {}

  /** The PKCS#10 request in a message; none for CRMF, SPKAC or a bare key. */
  static Optional<byte[]> pkcs10(RequestMessage message) {
    return sentBytes(message).or(() -> cmpBody(message)).or(() -> reencoded(message));
  }

  static Optional<String> profileName(int id) {
    try {
      Object session =
          call(
              Class.forName(HELPER).getConstructor().newInstance(), "getCertificateProfileSession");
      return Optional.ofNullable(
          (String)
              Class.forName(PROFILES)
                  .getMethod("getCertificateProfileName", int.class)
                  .invoke(session, id));
    } catch (ReflectiveOperationException | RuntimeException | LinkageError outsideAServer) {
      return Optional.empty();
    }
  }

  /** Whether the CA has an alternative signing algorithm. EJBCA 8.2 has no such setting. */
  static boolean isHybrid(@Nullable CA ca) {
    try {
      return ca != null
          && call(call(ca, "getCAToken"), "getAlternativeSignatureAlgorithm") instanceof String name
          && !name.isBlank();
    } catch (NoSuchMethodException noHybridCertificates) {
      return false;
    } catch (ReflectiveOperationException | RuntimeException unknown) {
      return true;
    }
  }

  /** Reads the sent bytes from a private field, as the getter re-encodes and can change them. */
  private static Optional<byte[]> sentBytes(RequestMessage message) {
    for (Class<?> type = message.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getSimpleName().equals("PKCS10RequestMessage")) {
        try {
          Field field = type.getDeclaredField("p10msg");
          field.setAccessible(true);
          return Optional.ofNullable((byte[]) field.get(message));
        } catch (ReflectiveOperationException | RuntimeException anotherVersion) {
          return Optional.empty();
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<byte[]> cmpBody(RequestMessage message) {
    try {
      Object body = call(call(message, "getPKIMessage"), "getBody");
      return call(body, "getType").equals(CMP_P10CR)
          ? Optional.of(((Encodable) call(body, "getContent")).getEncoded())
          : Optional.empty();
    } catch (ReflectiveOperationException | IOException | RuntimeException notCmp) {
      return Optional.empty();
    }
  }

  private static Optional<byte[]> reencoded(RequestMessage message) {
    try {
      return Optional.of((byte[]) call(call(message, "getCertificationRequest"), "getEncoded"));
    } catch (ReflectiveOperationException | RuntimeException notPkcs10) {
      return Optional.empty();
    }
  }

  private static Object call(Object target, String getter) throws ReflectiveOperationException {
    return target.getClass().getMethod(getter).invoke(target);
  }
}
