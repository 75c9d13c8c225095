package org.kegver.protocols.internal.offload.server;

import io.grpc.HandlerRegistry;
import io.grpc.Server;
import io.grpc.ServerMethodDefinition;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.protobuf.services.HealthStatusManager;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.kegver.protocols.internal.offload.OffloadMethod;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.internal.transport.tls.RefusedCaller;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.sibling.math.Arithmetic;

/** A crypto server on the network. Only its clients get past the handshake. */
public final class OffloadServer implements AutoCloseable {
  private final OffloadService service;
  private final Health health = new Health();
  private final ExecutorService workers =
      Executors.newCachedThreadPool(Rpc.daemons("kegver-worker"));
  private final Server server;
  private final Address address;

  /**
   * Returns once it listens.
   *
   * @param listen port 0 takes a free one
   * @param problems gets a clause for each stranger and each fault; it must not block
   */
  public OffloadServer(
      PartyIdentity identity,
      Address listen,
      ClientAccess access,
      OffloadServerSettings settings,
      Consumer<String> problems) {
    // The first call should not wait for the back end to load.
    Arithmetic.current();
    FairQueue queue = new FairQueue(settings, System::nanoTime);
    service = new OffloadService(settings, access, queue, new OffloadMetrics(), problems);

    server =
        Rpc.start(
            Rpc.server(
                    identity,
                    listen,
                    access.clients(),
                    RefusedCaller.reporter(RefusedCaller.MAX_REPORTED, problems))
                .directExecutor()
                .addService(service.definition())
                .fallbackHandlerRegistry(health),
            listen);
    address = new Address(listen.host(), server.getPort());
    for (int i = 0; i < settings.workers(); i++) {
      workers.execute(service::work);
    }
  }

  public Address address() {
    return address;
  }

  public String metrics() {
    return service.metricsText();
  }

  public void await() throws InterruptedException {
    server.awaitTermination();
  }

  /** Takes no more calls, gives those in hand a few seconds, and closes. */
  public void drain() {
    health.manager().enterTerminalState();
    Rpc.awaitEnd(server.shutdown());
    close();
  }

  /** Breaks off all calls, and returns once the port is free. */
  @Override
  public void close() {
    Rpc.awaitEnd(server.shutdownNow());
    workers.shutdownNow();
  }

  /** gRPC's health service, made at its first use because protobuf takes 70 ms to load. */
  private static final class Health extends HandlerRegistry {
    private @Nullable HealthStatusManager manager;

    synchronized HealthStatusManager manager() {
      if (manager == null) {
        manager = new HealthStatusManager();
        manager.setStatus(OffloadMethod.SERVICE, ServingStatus.SERVING);
      }
      return manager;
    }

    @Override
    public @Nullable ServerMethodDefinition<?, ?> lookupMethod(
        String name, @Nullable String authority) {
      return manager().getHealthService().bindService().getMethod(name);
    }
  }
}
