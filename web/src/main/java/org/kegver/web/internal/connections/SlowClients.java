package org.kegver.web.internal.connections;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.catalina.Container;
import org.apache.catalina.Service;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.tomcat.util.net.AbstractEndpoint.Handler;
import org.apache.tomcat.util.net.NioChannel;
import org.apache.tomcat.util.net.NioEndpoint;
import org.apache.tomcat.util.net.NioEndpoint.NioSocketWrapper;
import org.apache.tomcat.util.net.SocketEvent;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.kegver.web.internal.LimitSettings;
import org.kegver.web.internal.connections.ClientConnection.Kind;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Keeps slow clients from holding the threads and connections of any of Tomcat's connectors.
 *
 * <p>Tomcat's timeouts start anew with each byte, and a thread waits while a body arrives, while an
 * unread body is swallowed, and while an answer is taken. So each call gets a deadline. Clients
 * that reconnect would defeat that alone, so waiting connections also get only a share of each
 * resource, and beyond it the oldest are cut. A call that waits for the service is never cut.
 */
@Component
public final class SlowClients
    implements WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> {
  /** A requester may have to send 1 MiB over a slow link. */
  private static final int REQUESTER_DEADLINE_FACTOR = 10;

  /** A connection with TLS takes about 100 KiB of the heap, even if it never sends a byte. */
  private static final int MAX_WAITING_CONNECTIONS = 1000;

  private static final ThreadLocal<ClientConnection> CURRENT = new ThreadLocal<>();

  private final Duration deadline;
  private final Counter overdue;
  private final Counter displaced;
  private final List<Service> services = new CopyOnWriteArrayList<>();
  private final Map<Connector, Guard> guards = new ConcurrentHashMap<>();

  SlowClients(LimitSettings limits, MeterRegistry metrics) {
    this.deadline = limits.anonymousDeadline();
    this.overdue = metrics.counter("kegver.connections.cut", "reason", "deadline");
    this.displaced = metrics.counter("kegver.connections.cut", "reason", "crowded");
  }

  /** Spring Boot calls this for its own server. Call it for any other Tomcat too. */
  @Override
  public void customize(ConfigurableTomcatWebServerFactory factory) {
    factory.addEngineValves(new CallValve());
    factory.addContextCustomizers(context -> services.add(Container.getService(context)));
  }

  /** Guards and sweeps every connector. Spring Boot's customizers would miss additional ones. */
  @Scheduled(fixedDelay = 100, timeUnit = TimeUnit.MILLISECONDS)
  public void sweep() {
    for (Service service : services) {
      for (Connector connector : service.findConnectors()) {
        guards.computeIfAbsent(connector, this::guard).sweep();
      }
    }
  }

  private Guard guard(Connector connector) {
    // Use reflection: the endpoint is protected, and other code creates the connectors.
    NioEndpoint endpoint =
        (NioEndpoint)
            Objects.requireNonNull(
                new DirectFieldAccessor(connector.getProtocolHandler())
                    .getPropertyValue("endpoint"));
    Guard guard = new Guard(endpoint);
    endpoint.setHandler(guard);
    return guard;
  }

  private boolean isOverdue(ClientConnection connection, long now) {
    Duration age = connection.age(now);
    return switch (connection.owner().kind()) {
      case ANONYMOUS -> age.compareTo(deadline) > 0;
      case REQUESTER -> age.compareTo(deadline.multipliedBy(REQUESTER_DEADLINE_FACTOR)) > 0;
      case ACCOUNT -> false;
    };
  }

  /** Cuts the oldest connection of the owner with the most, until at most {@code share} wait. */
  private void keepToShare(Collection<ClientConnection> connections, Kind kind, int share) {
    if (connections.size() <= share) {
      return;
    }
    long now = System.nanoTime();
    List<Waiting> waiting =
        connections.stream()
            .filter(ClientConnection::waitsForClient)
            .map(connection -> new Waiting(connection, connection.owner(), connection.age(now)))
            .filter(each -> each.owner().kind() == kind)
            .sorted(Comparator.comparing(Waiting::age).reversed())
            .toList();
    PriorityQueue<Deque<Waiting>> owners =
        new PriorityQueue<>(
            Comparator.<Deque<Waiting>>comparingInt(Deque::size)
                .thenComparing(owned -> owned.getFirst().age())
                .reversed());
    owners.addAll(
        waiting.stream()
            .collect(
                Collectors.groupingBy(Waiting::owner, Collectors.toCollection(ArrayDeque::new)))
            .values());
    for (int excess = waiting.size() - share; excess > 0; excess--) {
      Deque<Waiting> most = owners.remove();
      most.removeFirst().connection().cut();
      displaced.increment();
      if (!most.isEmpty()) {
        owners.add(most);
      }
    }
  }

  /** A snapshot for sorting, since a connection's owner and age can change during the sort. */
  private record Waiting(ClientConnection connection, ClientConnection.Owner owner, Duration age) {}

  /** Wraps one connector's HTTP handler, so that it sees every use of a worker thread. */
  private final class Guard implements Handler<NioChannel> {
    private final NioEndpoint endpoint;
    private final Handler<NioChannel> http;
    private final Map<SocketWrapperBase<?>, ClientConnection> open = new ConcurrentHashMap<>();
    private final Map<Thread, ClientConnection> onThreads = new ConcurrentHashMap<>();

    Guard(NioEndpoint endpoint) {
      this.endpoint = endpoint;
      this.http = endpoint.getHandler();
    }

    @Override
    public SocketState process(SocketWrapperBase<NioChannel> socket, SocketEvent event) {
      freeThreads();
      ClientConnection connection = track(socket);
      CURRENT.set(connection);
      onThreads.put(Thread.currentThread(), connection);
      try {
        return http.process(socket, event);
      } finally {
        onThreads.remove(Thread.currentThread());
        CURRENT.remove();
        connection.releaseThread();
      }
    }

    /** Applies the limits. Only the sweep finds a connection that is silent or in its handshake. */
    void sweep() {
      endpoint.getConnections().forEach(this::track);
      open.values().removeIf(ClientConnection::isClosed);
      long now = System.nanoTime();
      for (ClientConnection connection : open.values()) {
        if (connection.waitsForClient() && isOverdue(connection, now)) {
          connection.cut();
          overdue.increment();
        }
      }
      int share = Math.min(MAX_WAITING_CONNECTIONS, endpoint.getMaxConnections() / 2);
      keepToShare(open.values(), Kind.ANONYMOUS, share > 0 ? share : MAX_WAITING_CONNECTIONS);
      freeThreads();
    }

    /** Leaves at least a quarter of the threads for clients that are not slow. */
    private synchronized void freeThreads() {
      int quarter = Math.max(1, endpoint.getMaxThreads() / 4);
      keepToShare(onThreads.values(), Kind.ANONYMOUS, quarter);
      keepToShare(onThreads.values(), Kind.REQUESTER, 2 * quarter);
    }

    private ClientConnection track(SocketWrapperBase<NioChannel> socket) {
      return open.computeIfAbsent(socket, key -> new ClientConnection((NioSocketWrapper) key));
    }

    @Override
    public void release(SocketWrapperBase<NioChannel> socket) {
      open.remove(socket);
      http.release(socket);
    }

    @Override
    public Object getGlobal() {
      return http.getGlobal();
    }

    @Override
    public void pause() {
      http.pause();
    }

    @Override
    public void recycle() {
      http.recycle();
    }
  }

  /** Lets the filters that authenticate a call find its connection. */
  private static final class CallValve extends ValveBase {
    CallValve() {
      super(true);
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
      ClientConnection connection = CURRENT.get();
      // A call can come before the first sweep has found its connector.
      if (connection != null) {
        connection.beginCall();
        request.setAttribute(ClientConnection.ATTRIBUTE, connection);
      }
      getNext().invoke(request, response);
    }
  }
}
