package org.kegver.protocols.internal.sharedkey.threshold;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.math.Arithmetic;

/** Answers clients' requests with a server's shares. {@link ShareServer} adds the network. */
public final class ShareHolder implements AutoCloseable {
  static final int MAX_WAITING = 256;

  /** A proof costs 256 powers, so proofs get their own thread and cannot delay other answers. */
  static final int MAX_WAITING_PROOFS = 8;

  private static final String BUSY = "it is too busy";

  /**
   * What the operator chooses.
   *
   * @param decrypts whether to raise any value that a client sends, which lets it sign unseen too
   * @param problems gets what the operator must hear of, as a clause
   */
  public record Options(Path log, boolean decrypts, Clock clock, Consumer<String> problems) {}

  private final List<KeyShare> shares;
  private final Set<String> clients;
  private final Options options;
  private final RequestLog log;
  private final SecureRandom random = new SecureRandom();

  /** Limits the threads that wait for the log, so that a slow disk cannot pile them up. */
  private final Semaphore logging = new Semaphore(MAX_WAITING);

  private final ExecutorService powers =
      workers(Math.max(2, Runtime.getRuntime().availableProcessors()), MAX_WAITING);
  private final ExecutorService proofs = workers(1, MAX_WAITING_PROOFS);

  /** Logs the start, and fails if the log cannot be written. */
  public ShareHolder(KeyShare share, Set<String> clients, Options options) {
    this(List.of(share), clients, options);
  }

  /** For a server in doubt, which has shares of several epochs of one key. */
  ShareHolder(List<KeyShare> shares, Set<String> clients, Options options) {
    this.shares = List.copyOf(shares);
    this.clients = Set.copyOf(clients);
    this.options = options;
    this.log = new RequestLog(options.log(), options.clock());
    try {
      log.started(shares.get(0), options.decrypts());
    } catch (IOException e) {
      throw FileErrors.cannotWrite(options.log(), e);
    }
  }

  /**
   * The answer, or a {@link PeerException} with the reason for none. Cancelling it drops work that
   * has not begun.
   *
   * @param caller the name that the transport has authenticated
   */
  CompletableFuture<Bytes> answer(String caller, Bytes message) {
    CompletableFuture<Bytes> answer = new CompletableFuture<>();
    if (!logging.tryAcquire()) {
      return CompletableFuture.failedFuture(new PeerException(BUSY));
    }
    try {
      KeyShare share = shareFor(message);
      ShareRequest question = admit(caller, message, share);
      ExecutorService workers = question.toProve().isEmpty() ? powers : proofs;
      workers.execute(() -> work(share, question, answer));
    } catch (FormatException e) {
      answer.completeExceptionally(new PeerException(e.getMessage()));
    } catch (RejectedExecutionException e) {
      answer.completeExceptionally(new PeerException(BUSY));
    } catch (IOException e) {
      String failure = FileErrors.cannotWrite(options.log(), e).getMessage();
      options.problems().accept(failure + "; nothing is answered until it can");
      answer.completeExceptionally(new PeerException("it cannot write its log"));
    } finally {
      logging.release();
    }
    return answer;
  }

  @Override
  public void close() {
    powers.shutdownNow();
    proofs.shutdownNow();
  }

  /** The share that the request names, or else the first, which will refuse it. */
  private KeyShare shareFor(Bytes message) {
    return shares.stream()
        .skip(1)
        .filter(share -> ShareRequest.isFor(message, share.key()))
        .findFirst()
        .orElse(shares.get(0));
  }

  /** Logs the request, whether or not it is allowed. */
  private ShareRequest admit(String caller, Bytes message, KeyShare share)
      throws FormatException, IOException {
    ShareRequest question;
    try {
      // Only clients are answered, or whoever stole one server could sign by asking the others.
      FormatException.require(clients.contains(caller), "it answers only the cluster's clients");
      question = ShareRequest.decode(message, share);
    } catch (FormatException e) {
      log.unread(caller, e.getMessage());
      throw e;
    }
    boolean allowed = question.signature().isPresent() || options.decrypts();
    String refusal = "it was started without --allow-decrypt";
    log.asked(caller, question, allowed ? Optional.empty() : Optional.of(refusal));
    FormatException.require(allowed, refusal);
    return question;
  }

  private void work(KeyShare share, ShareRequest question, CompletableFuture<Bytes> answer) {
    try {
      if (!answer.isDone()) {
        answer.complete(
            question.toProve().isEmpty() ? powers(share, question.x()) : proof(share, question));
      }
    } catch (RuntimeException bug) {
      options.problems().accept("a request failed, which is a bug in KEGVER: " + bug);
      answer.completeExceptionally(new PeerException("it met a bug"));
    }
  }

  private static Bytes powers(KeyShare share, BigInteger x) {
    List<BigInteger> values = share.pieces().stream().map(piece -> power(share, x, piece)).toList();
    return new MessageWriter().allBelow(values, share.key().n()).toBytes();
  }

  private Bytes proof(KeyShare share, ShareRequest question) {
    SharedPublicKey key = share.key();
    List<Integer> held = key.quorum().piecesOf(share.server());
    BigInteger sum =
        question.toProve().stream()
            .map(piece -> share.pieces().get(held.indexOf(piece)))
            .reduce(BigInteger.ZERO, BigInteger::add);
    BigInteger x = question.x();
    PowerProof.Statement claim =
        new PowerProof.Statement(key, share.server(), question.toProve(), x, power(share, x, sum));
    return PowerProof.prove(claim, sum, random).encode(key);
  }

  /** Clients can time this at will, so it is padded to hold any sum of the share's pieces. */
  private static BigInteger power(KeyShare share, BigInteger x, BigInteger secret) {
    int size = share.key().pieceBits() + BigInteger.valueOf(share.pieces().size()).bitLength();
    return Arithmetic.current().paddedSecretPower(x, secret, size, share.key().n());
  }

  private static ExecutorService workers(int threads, int waiting) {
    return new ThreadPoolExecutor(
        threads,
        threads,
        0,
        TimeUnit.SECONDS,
        new ArrayBlockingQueue<>(waiting),
        Rpc.daemons("share"));
  }
}
