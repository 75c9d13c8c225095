package org.kegver.protocols.internal.offload;

import io.grpc.MethodDescriptor;
import java.util.List;
import org.kegver.protocols.internal.transport.tls.ByteMethods;
import org.kegver.sibling.base.Bytes;

/**
 * gRPC's standard health protocol, grpc.health.v1. Each of its two messages has one field, so they
 * are spelt out here, and protobuf's library is not needed.
 */
public final class Health {
  public static final String SERVICE = "grpc.health.v1.Health";
  public static final MethodDescriptor<Bytes, Bytes> CHECK = ByteMethods.unary(SERVICE, "Check");
  public static final MethodDescriptor<Bytes, Bytes> WATCH =
      ByteMethods.unary(SERVICE, "Watch").toBuilder()
          .setType(MethodDescriptor.MethodType.SERVER_STREAMING)
          .build();

  /** Field 1 as a varint, and the value of ServingStatus. */
  public static final Bytes SERVING = Bytes.fromHex("0801");

  public static final Bytes NOT_SERVING = Bytes.fromHex("0802");
  public static final Bytes SERVICE_UNKNOWN = Bytes.fromHex("0803");

  private static final byte STRING_FIELD_1 = 0x0a;

  private Health() {}

  /** Whether a request names the crypto service, or the server as a whole. */
  public static boolean isAboutUs(Bytes request) {
    return request.isEmpty()
        || request.equals(about(""))
        || request.equals(about(OffloadMethod.SERVICE));
  }

  /** A request about a service whose name has fewer than 128 bytes. */
  public static Bytes about(String service) {
    Bytes name = Bytes.utf8(service);
    return Bytes.concat(List.of(Bytes.of(new byte[] {STRING_FIELD_1, (byte) name.length()}), name));
  }
}
