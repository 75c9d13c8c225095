package org.kegver.protocols.internal.offload;

import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.kegver.protocols.sibling.failure.PeerException;

/**
 * One crypto server, as its client sees it. Safe across threads.
 *
 * <p>Every call ends by its deadline, with one result below its modulus for each item. <b>Nothing
 * here checks that a result is right.</b> A call fails with a {@link PeerException} if the server
 * is down, late or busy, and with a {@code CheatingException} if its answer has the wrong form.
 * Both name the server.
 */
public interface CryptoServer extends AutoCloseable {
  /** The server's name, which is safe to print. */
  String name();

  /** The paper's GETMAXMODULUSLEN, in bits. */
  int largestModulus();

  /** Starts a call. Cancelling the returned future, not a derived one, stops the server's work. */
  CompletableFuture<List<BigInteger>> ask(Call call);

  /**
   * Like {@link #ask}, for work that no other server may take. While this server is busy, the call
   * is retried until its original deadline.
   */
  default CompletableFuture<List<BigInteger>> askPatiently(Call call) {
    return ask(call);
  }

  @Override
  void close();

  /** Raises up to {@link CallLimits#MAX_LENGTH} bases to one exponent, and waits. */
  default List<BigInteger> powers(List<BigInteger> bases, BigInteger exponent, BigInteger modulus) {
    return await(ask(new Call.Powers(bases, exponent, modulus)));
  }

  /** Waits for a call, and throws its failure as it is. An interrupt cancels the call. */
  static <T> T await(CompletableFuture<T> answer) {
    try {
      return answer.get();
    } catch (InterruptedException e) {
      answer.cancel(false);
      Thread.currentThread().interrupt();
      throw new PeerException("the wait for a crypto server was interrupted");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException known ? known : new IllegalStateException(e);
    }
  }
}
