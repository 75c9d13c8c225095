package org.kegver.protocols.internal.sharedkey.channel;

import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import org.kegver.sibling.base.Bytes;

/**
 * One end of a gRPC call, whether this server made the call or accepted it. Only one thread at a
 * time may use it.
 */
interface CallEnd {
  boolean isReady();

  void send(Bytes message);

  /** Allows gRPC to deliver this many more incoming messages. */
  void request(int count);

  void hangUp();

  /** The end that dialled. */
  record Dialled(ClientCall<Bytes, Bytes> call) implements CallEnd {
    void start(PeerCall link) {
      call.start(
          new ClientCall.Listener<>() {
            @Override
            public void onMessage(Bytes message) {
              link.onMessage(message);
            }

            @Override
            public void onReady() {
              link.onReady();
            }

            @Override
            public void onClose(Status status, Metadata trailers) {
              link.onClose(status);
            }
          },
          new Metadata());
    }

    @Override
    public boolean isReady() {
      return call.isReady();
    }

    @Override
    public void send(Bytes message) {
      call.sendMessage(message);
    }

    @Override
    public void request(int count) {
      call.request(count);
    }

    @Override
    public void hangUp() {
      call.cancel(null, null);
    }
  }

  /** The end that was dialled. */
  record Accepted(ServerCall<Bytes, Bytes> call) implements CallEnd {
    ServerCall.Listener<Bytes> start(PeerCall link) {
      call.sendHeaders(new Metadata());
      return new ServerCall.Listener<>() {
        @Override
        public void onMessage(Bytes message) {
          link.onMessage(message);
        }

        @Override
        public void onReady() {
          link.onReady();
        }

        @Override
        public void onHalfClose() {
          link.onClose(Status.CANCELLED);
        }

        @Override
        public void onCancel() {
          link.onClose(Status.CANCELLED);
        }

        @Override
        public void onComplete() {
          link.onClose(Status.CANCELLED);
        }
      };
    }

    @Override
    public boolean isReady() {
      return call.isReady();
    }

    @Override
    public void send(Bytes message) {
      call.sendMessage(message);
    }

    @Override
    public void request(int count) {
      call.request(count);
    }

    @Override
    public void hangUp() {
      call.close(Status.CANCELLED, new Metadata());
    }
  }
}
