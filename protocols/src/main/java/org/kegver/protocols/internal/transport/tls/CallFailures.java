package org.kegver.protocols.internal.transport.tls;

import io.grpc.Status;
import io.grpc.netty.shaded.io.netty.channel.ConnectTimeoutException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.Text;

/** Turns the status of a failed gRPC call into a clause for the operator. */
public final class CallFailures {
  private static final int MAX_DESCRIPTION = 300;

  /** A chain of causes may be a loop. */
  private static final int MAX_CAUSES = 32;

  private CallFailures() {}

  /** A clause to follow the peer's name, such as "refused the connection". It is safe to print. */
  public static String cause(Status status) {
    Throwable cause = status.getCause();
    Optional<PinnedTrustManager.UnknownCertificate> unknown =
        find(cause, PinnedTrustManager.UnknownCertificate.class);
    if (unknown.isPresent()) {
      return "showed the wrong certificate, one in the name of "
          + Text.quote(unknown.orElseThrow().claimedName);
    }
    if (find(cause, UnknownHostException.class).isPresent()) {
      return "is unreachable: its host name is not known";
    }
    if (find(cause, ConnectTimeoutException.class).isPresent()) {
      return "is unreachable: connecting timed out";
    }
    if (find(cause, ConnectException.class).isPresent()) {
      return "refused the connection: it is not running, or listens elsewhere";
    }
    if (find(cause, NoRouteToHostException.class).isPresent() || says(cause, "unreachable")) {
      return "is unreachable: there is no route to it";
    }
    if (says(cause, "certificate_unknown") || says(cause, "bad_certificate")) {
      return "does not know our certificate";
    }
    if (says(cause, "handshake timed out")) {
      return "timed out: it took the connection, but did not answer";
    }
    if (find(cause, SSLException.class).isPresent() && !says(cause, "closed")) {
      return "does not speak KEGVER's TLS, or the connection was disturbed";
    }
    return switch (status.getCode()) {
      case DEADLINE_EXCEEDED -> "timed out";
      case UNIMPLEMENTED -> "is running another command or another version of KEGVER";
      case UNAVAILABLE, CANCELLED -> "broke off the connection";
      case UNAUTHENTICATED -> "does not know our certificate";
      case INTERNAL, UNKNOWN, DATA_LOSS -> "failed: " + description(status);
      default -> "refused: " + description(status);
    };
  }

  /** Whether the peer showed an unpinned certificate in this name. Anyone can make one. */
  public static boolean showedOtherCertificateOf(Status status, String name) {
    return find(status.getCause(), PinnedTrustManager.UnknownCertificate.class)
        .filter(unknown -> unknown.claimedName.equals(name))
        .isPresent();
  }

  static <T extends Throwable> Optional<T> find(@Nullable Throwable failure, Class<T> type) {
    return causes(failure).filter(type::isInstance).map(type::cast).findFirst();
  }

  private static boolean says(@Nullable Throwable failure, String words) {
    return causes(failure)
        .anyMatch(
            cause -> String.valueOf(cause.getMessage()).toLowerCase(Locale.ROOT).contains(words));
  }

  private static Stream<Throwable> causes(@Nullable Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES);
  }

  private static String description(Status status) {
    String text = Objects.requireNonNullElse(status.getDescription(), status.getCode().name());
    return Text.printable(text.substring(0, Math.min(text.length(), MAX_DESCRIPTION)));
  }
}
