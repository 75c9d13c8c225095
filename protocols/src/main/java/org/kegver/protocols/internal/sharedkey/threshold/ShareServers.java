package org.kegver.protocols.internal.sharedkey.threshold;

import java.util.concurrent.CompletableFuture;
import org.kegver.sibling.base.Bytes;

/** Sends a client's requests to the servers that hold a key's shares. */
interface ShareServers {
  /**
   * Sends a question without waiting. The result fails with a {@link PeerException} whose message
   * is a clause about the server, such as "refused: it is too busy". Cancelling it ends the call.
   */
  CompletableFuture<Bytes> ask(int server, Bytes question);
}
