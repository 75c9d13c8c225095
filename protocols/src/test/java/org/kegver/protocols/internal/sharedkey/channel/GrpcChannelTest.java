package org.kegver.protocols.internal.sharedkey.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.Clusters;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.CallFailures;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

@Timeout(120)
@Tag("slow")
class GrpcChannelTest {
  private static final Duration LONG = Duration.ofSeconds(60);

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<AutoCloseable> opened = new CopyOnWriteArrayList<>();
  private final BlockingQueue<String> news = new LinkedBlockingQueue<>();
  private final PartyIdentity alice = Clusters.server("alice");
  private final PartyIdentity bob = Clusters.server("bob");
  private final PartyIdentity carol = Clusters.server("carol");
  private final Cluster two = Clusters.of(alice, bob);
  private final Cluster three = Clusters.of(alice, bob, carol);

  @AfterEach
  void closeAll() throws Exception {
    threads.shutdownNow();
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"012", "210", "102"})
  void serversStartInAnyOrder(String order) throws Exception {
    List<PartyIdentity> all = List.of(alice, bob, carol);
    Map<Integer, Future<Channel>> starting = new TreeMap<>();
    for (char digit : order.toCharArray()) {
      starting.put(digit - '0', start(all.get(digit - '0'), three, LONG));
      if (starting.size() < 3) {
        awaitNews(all.get(digit - '0').name() + ": waiting for");
      }
    }
    for (int from = 0; from < 3; from++) {
      Channel sender = starting.get(from).get();
      assertThat(sender.names()).containsExactly("alice", "bob", "carol");
      assertThat(sender.self()).isEqualTo(from);
      for (int to : List.of((from + 1) % 3, (from + 2) % 3)) {
        sender.send(to, Bytes.utf8(from + ">" + to));
        sender.send(to, Bytes.EMPTY);
        assertThat(starting.get(to).get().receive(from, LONG))
            .isEqualTo(Bytes.utf8(from + ">" + to));
        assertThat(starting.get(to).get().receive(from, LONG)).isEqualTo(Bytes.EMPTY);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void oneReachableSideIsEnough(int hidden) throws Exception {
    List<PartyIdentity> both = List.of(alice, bob);
    Future<Channel> other = start(both.get(1 - hidden), two, LONG);
    try (Channel channel =
        GrpcChannel.open(
            both.get(hidden), two, Optional.of(Clusters.freeAddress()), LONG, text -> {})) {
      channel.send(1 - hidden, Bytes.utf8("hello"));
      assertThat(other.get().receive(hidden, LONG)).isEqualTo(Bytes.utf8("hello"));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void closingDeliversAFullBacklogAndTheLongestMessage(int closer) throws Exception {
    List<Channel> pair = pair();
    List<Bytes> messages = new ArrayList<>(List.of(noise(Channel.MESSAGE_BYTES)));
    IntStream.range(1, Channel.BACKLOG).forEach(i -> messages.add(noise(i * 10_000)));
    pair.get(1 - closer).send(closer, noise(1 << 20));
    messages.forEach(message -> pair.get(closer).send(1 - closer, message));
    pair.get(closer).close();

    for (Bytes message : messages) {
      assertThat(pair.get(1 - closer).receive(closer, LONG)).isEqualTo(message);
    }
    assertThatThrownBy(() -> pair.get(1 - closer).receive(closer, LONG))
        .hasMessage(two.names().get(closer) + " has stopped and closed the connection");
  }

  @Test
  void aSilentPeerIsNamedAndMayStillSpeak() throws Exception {
    List<Channel> pair = pair();
    assertThatThrownBy(() -> pair.get(0).receive(1, Duration.ofMillis(20)))
        .isInstanceOf(PeerException.class)
        .hasMessage("bob sent nothing for 20 ms");
    pair.get(1).send(0, Bytes.utf8("late"));
    assertThat(pair.get(0).receive(1, LONG)).isEqualTo(Bytes.utf8("late"));
  }

  @Test
  void closingWakesAReceiverAndFreesThePort() throws Exception {
    List<Channel> pair = pair();
    Future<Bytes> waiting = threads.submit(() -> pair.get(0).receive(1, Duration.ofDays(1)));
    pair.forEach(Channel::close);
    assertThatThrownBy(waiting::get)
        .hasMessageContaining("the link to bob was closed on this side");
    assertThat(pair()).hasSize(2);
  }

  @Test
  void anInterruptedWaitFreesThePortAndKeepsTheInterrupt() throws Exception {
    Address address = two.address(0);
    assertThatThrownBy(
            () ->
                GrpcChannel.open(
                    alice, two, Optional.empty(), LONG, text -> Thread.currentThread().interrupt()))
        .hasMessage("the wait for the other servers was interrupted");
    assertThat(Thread.interrupted()).isTrue();
    try (ServerSocket next =
        new ServerSocket(address.port(), 1, InetAddress.getByName(address.host()))) {
      assertThat(next.getLocalPort()).isEqualTo(address.port());
    }
  }

  @Test
  void aPeerThatDoesNotReadIsDropped() throws Exception {
    List<Channel> pair = pair();
    Bytes message = noise(1 << 20);
    for (int i = 0; i < 200; i++) {
      pair.get(1).send(0, message);
    }
    assertThatThrownBy(() -> pair.get(1).receive(0, LONG))
        .hasMessage("alice does not read what it is sent");
  }

  @Test
  void aDeadPeerIsNamedAfterItsLastMessage() throws Exception {
    Future<Channel> starting = start(alice, two, LONG);
    awaitNews("alice: waiting");
    Impostor peer = new Impostor(bob);
    peer.call.sendMessage(new ChannelFrame(ChannelFrame.Kind.DATA, Bytes.utf8("last")).encode());
    assertThat(starting.get().receive(1, LONG)).isEqualTo(Bytes.utf8("last"));
    peer.client.shutdownNow();
    assertThatThrownBy(() -> starting.get().receive(1, Duration.ofDays(1)))
        .hasMessage("bob broke off the connection");
  }

  @ParameterizedTest
  @CsvSource({
    "1, 16777218, bob broke off the connection",
    "7, 1, bob sent something that is not",
    "0, 1, bob sent something that is not"
  })
  void aMessageTooLongOrOfNoKindEndsTheLink(byte kind, int length, String error) throws Exception {
    Future<Channel> starting = start(alice, two, LONG);
    awaitNews("alice: waiting");
    Impostor peer = new Impostor(bob);
    Channel channel = starting.get();
    byte[] frame = new byte[length];
    frame[0] = kind;
    peer.call.sendMessage(Bytes.of(frame));
    assertThatThrownBy(() -> channel.receive(1, LONG)).hasMessageStartingWith(error);
    assertThatThrownBy(() -> channel.send(1, noise(Channel.MESSAGE_BYTES + 1)))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void neitherAStrangerNorASecondConnectionDisturbsARun() throws Exception {
    List<Channel> pair = pair();
    assertThat(CallFailures.cause(new Impostor(Clusters.server("bob")).ended.get()))
        .isEqualTo("does not know our certificate");
    assertThat(new Impostor(bob).ended.get().getCode()).isEqualTo(Status.Code.CANCELLED);
    pair.get(1).send(0, Bytes.utf8("still here"));
    assertThat(pair.get(0).receive(1, LONG)).isEqualTo(Bytes.utf8("still here"));
  }

  @Test
  void onceTheRunHasBegunAFurtherCallIsEndedUnread() throws Exception {
    pair();
    assertThat(new Impostor(bob, false).ended.get().getCode()).isEqualTo(Status.Code.CANCELLED);
  }

  @Test
  void aServerMayRestartWhileTheOthersWait() throws Exception {
    Future<Channel> first = start(alice, three, LONG);
    awaitNews("alice: waiting for bob, carol");
    Impostor doomed = new Impostor(bob);
    awaitNews("alice: waiting for carol");
    doomed.client.shutdownNow();
    awaitNews("alice: waiting for bob, carol");
    start(carol, three, LONG);
    start(bob, three, LONG).get().send(0, Bytes.utf8("back"));
    assertThat(first.get().receive(1, LONG)).isEqualTo(Bytes.utf8("back"));
  }

  @Test
  void theMissingAndTheStrangersAreNamed() throws Exception {
    Future<Channel> starting = start(alice, two, Duration.ofSeconds(3));
    awaitNews("alice: waiting");
    new Impostor(Clusters.client("mallory"));
    assertThatThrownBy(starting::get)
        .cause()
        .isInstanceOf(PeerException.class)
        .hasMessageContaining("bob at " + two.address(1) + " refused the connection")
        .hasMessageContaining(
            "refused an unknown certificate in the name of \"mallory\", from 127.0.0.1");
  }

  @Test
  void aBusyPortAndAForeignIdentityAreErrorsOfInput() throws Exception {
    Address address = two.address(0);
    opened.add(new ServerSocket(address.port(), 1, InetAddress.getByName(address.host())));
    assertThatThrownBy(() -> start(alice, two, LONG).get())
        .cause()
        .isInstanceOf(InputException.class)
        .hasMessage("cannot listen on " + address + ": another program is using that port");
    assertThatThrownBy(() -> start(carol, two, LONG).get())
        .hasMessageContaining("carol is not one of the cluster's servers");
  }

  private Future<Channel> start(PartyIdentity who, Cluster cluster, Duration wait) {
    return threads.submit(
        () -> {
          Channel channel =
              GrpcChannel.open(
                  who, cluster, Optional.empty(), wait, text -> news.add(who.name() + ": " + text));
          opened.add(channel);
          return channel;
        });
  }

  private List<Channel> pair() throws Exception {
    Future<Channel> first = start(alice, two, LONG);
    Future<Channel> second = start(bob, two, LONG);
    return List.of(first.get(), second.get());
  }

  private void awaitNews(String start) throws InterruptedException {
    String clause;
    do {
      clause = news.take();
    } while (!clause.startsWith(start));
  }

  private static Bytes noise(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return Bytes.of(bytes);
  }

  /** Dials alice and greets her, and then does only what a test tells it to. */
  private final class Impostor {
    final CompletableFuture<Status> ended = new CompletableFuture<>();
    final ManagedChannel client;
    final ClientCall<Bytes, Bytes> call;

    Impostor(PartyIdentity who) {
      this(who, true);
    }

    Impostor(PartyIdentity who, boolean greets) {
      client = Rpc.client(who, alice.certificate(), two.address(0)).build();
      opened.add(0, client::shutdownNow);
      call = client.newCall(ChannelFrame.METHOD, CallOptions.DEFAULT);
      call.start(
          new ClientCall.Listener<>() {
            @Override
            public void onClose(Status status, Metadata trailers) {
              ended.complete(status);
            }
          },
          new Metadata());
      call.request(Integer.MAX_VALUE);
      if (greets) {
        call.sendMessage(ChannelFrame.HELLO.encode());
      }
    }
  }
}
