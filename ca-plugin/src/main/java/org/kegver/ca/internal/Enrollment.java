package org.kegver.ca.internal;

import java.security.PublicKey;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SubjectKey;

/**
 * What a CA is asked to certify.
 *
 * @param file the request as it came, if one did
 * @param request that request, if it can be read
 * @param key the key that would be certified, if it is known
 */
public record Enrollment(
    Optional<Bytes> file, Optional<Request> request, Optional<SubjectKey> key) {
  public static Enrollment of(byte[] file) {
    Optional<Request> request = read(file);
    return new Enrollment(Optional.of(Bytes.of(file)), request, request.map(Request::key));
  }

  public static Enrollment of(byte[] file, PublicKey key) {
    return new Enrollment(Optional.of(Bytes.of(file)), read(file), Optional.of(SubjectKey.of(key)));
  }

  public static Enrollment of(PublicKey key) {
    return new Enrollment(Optional.empty(), Optional.empty(), Optional.of(SubjectKey.of(key)));
  }

  /** Whether there is a request, and it is for another key than the one to certify. */
  boolean hasOtherKey() {
    return request.isPresent()
        && !request.map(read -> read.key().hash()).equals(key.map(SubjectKey::hash));
  }

  /** Whether the request is hybrid, and so asks to have a second key certified. */
  boolean hasAlternativeKey() {
    return request.filter(Request::hasAlternativeKey).isPresent();
  }

  private static Optional<Request> read(byte[] file) {
    try {
      return Optional.of(Request.read(file));
    } catch (FormatException leftToTheVerifier) {
      return Optional.empty();
    }
  }
}
