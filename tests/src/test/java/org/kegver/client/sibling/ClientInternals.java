package org.kegver.client.sibling;

import java.net.http.HttpHeaders;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/** Lets tests into this package. Nothing here opens a connection. */
public final class ClientInternals {
  private static final ServiceAddress SERVICE =
      new ServiceAddress("https://ca.example.org", "", "");

  private ClientInternals() {}

  /** What the user is shown of a refusal. */
  public static String refusal(byte[] body) {
    return new ServiceAnswer(SERVICE, 400, Bytes.of(body))
        .refusal()
        .map(Exception::getMessage)
        .orElse("");
  }

  public static void retryAfter(String value) {
    RetryAfter.of(
        HttpHeaders.of(Map.of("Retry-After", List.of(value)), (name, text) -> true), Instant.EPOCH);
  }

  public static void address(byte[] file) {
    FormatException.asInput(() -> ServiceAddress.decode(file));
  }

  public static boolean hasShare(Path version) {
    return KeyInProgress.isBegun(version);
  }
}
