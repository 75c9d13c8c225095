package org.kegver.protocols.internal.sharedkey.threshold;

import io.grpc.MethodDescriptor;
import io.grpc.ServerCallHandler;
import io.grpc.stub.ServerCalls;
import java.util.List;
import java.util.function.Supplier;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.internal.transport.tls.ByteMethods;
import org.kegver.sibling.base.Bytes;

/**
 * The call by which a client learns which shares a server holds. It uses no secret, so it gets no
 * line in the request log. The request is empty, and the answer has one entry for each share.
 */
final class EpochProbe {
  static final MethodDescriptor<Bytes, Bytes> METHOD =
      ByteMethods.unary("kegver.shared.use.v1", "Epochs");

  private EpochProbe() {}

  static ServerCallHandler<Bytes, Bytes> handler(Supplier<List<KeyShare>> served) {
    return ServerCalls.asyncUnaryCall(
        (request, out) -> {
          out.onNext(
              Bytes.concat(
                  served.get().stream().map(share -> entry(share.key(), share.server())).toList()));
          out.onCompleted();
        });
  }

  /** Whether the answer lists this server's share of this epoch. */
  static boolean lists(Bytes answer, SharedPublicKey key, int server) {
    Bytes wanted = entry(key, server);
    for (int at = 0; at + wanted.length() <= answer.length(); at += wanted.length()) {
      if (answer.slice(at, at + wanted.length()).equals(wanted)) {
        return true;
      }
    }
    return false;
  }

  private static Bytes entry(SharedPublicKey key, int server) {
    return new MessageWriter().fixed(ShareRequest.keyId(key)).small(server).toBytes();
  }
}
