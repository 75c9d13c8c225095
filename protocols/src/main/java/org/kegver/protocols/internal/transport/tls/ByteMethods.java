package org.kegver.protocols.internal.transport.tls;

import io.grpc.KnownLength;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.kegver.sibling.base.Bytes;

/** gRPC methods whose messages are plain bytes. */
public final class ByteMethods {
  public static final MethodDescriptor.Marshaller<Bytes> BYTES =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(Bytes message) {
          return new ByteArrayInputStream(message.toArray());
        }

        @Override
        public Bytes parse(InputStream message) {
          try {
            if (!(message instanceof KnownLength)) {
              return Bytes.of(message.readAllBytes());
            }
            byte[] bytes = new byte[message.available()];
            message.readNBytes(bytes, 0, bytes.length);
            return Bytes.of(bytes);
          } catch (IOException e) {
            throw Status.INTERNAL.withCause(e).asRuntimeException();
          }
        }
      };

  private ByteMethods() {}

  public static MethodDescriptor<Bytes, Bytes> unary(String service, String method) {
    return method(MethodDescriptor.MethodType.UNARY, service, method);
  }

  public static MethodDescriptor<Bytes, Bytes> stream(String service, String method) {
    return method(MethodDescriptor.MethodType.BIDI_STREAMING, service, method);
  }

  private static MethodDescriptor<Bytes, Bytes> method(
      MethodDescriptor.MethodType type, String service, String method) {
    return MethodDescriptor.newBuilder(BYTES, BYTES)
        .setType(type)
        .setFullMethodName(MethodDescriptor.generateFullMethodName(service, method))
        .build();
  }
}
