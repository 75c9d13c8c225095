package org.kegver.web.internal.pkcs11;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.data.DataFolder;

/**
 * One library's sessions, one for each token. A library's state belongs to the whole process, so
 * one thread makes all its calls. A token that hangs holds only that thread.
 */
final class TokenSessions {
  private static final Map<Path, TokenSessions> BY_LIBRARY = new ConcurrentHashMap<>();
  private static final long CKF_USER_PIN_FINAL_TRY = 0x20000;
  private static final long CKF_USER_PIN_LOCKED = 0x40000;

  /** What is done in a session that is logged in. */
  interface Work<T> {
    T run(Cryptoki library, long session);
  }

  private final Cryptoki library;
  private final Map<String, Long> sessions = new HashMap<>();

  /** The notes of refused PINs that could not be written, which hold until the process ends. */
  private final Set<Path> unwrittenNotes = new HashSet<>();

  private final ThreadPoolExecutor thread =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          task -> {
            Thread daemon = new Thread(task, "pkcs11");
            daemon.setDaemon(true);
            return daemon;
          });

  private TokenSessions(Path file) {
    this.library = new Cryptoki(file);
  }

  static TokenSessions of(Path library) {
    return BY_LIBRARY.computeIfAbsent(library, TokenSessions::new);
  }

  /** Runs the work in the token's session, or in a new one if the token has been away since. */
  <T> T run(Pkcs11Settings token, DataFolder folder, Duration patience, Work<T> work) {
    return await(
        patience,
        () -> {
          Long known = sessions.get(token.token());
          if (known != null) {
            try {
              return work.run(library, known);
            } catch (TokenException | InputException stale) {
              reset();
            }
          }
          return runInNewSession(token, folder, false, work);
        });
  }

  /** Runs the work once only, in a session that may change the token. */
  <T> T write(Pkcs11Settings token, DataFolder folder, Duration patience, Work<T> work) {
    return await(patience, () -> runInNewSession(token, folder, true, work));
  }

  /** Logs out of all tokens, without waiting. The next call logs in again. */
  void close() {
    thread.execute(this::reset);
  }

  private <T> T runInNewSession(
      Pkcs11Settings token, DataFolder folder, boolean writes, Work<T> work) {
    try {
      library.initialize();
      long session = login(token, folder, writes);
      sessions.put(token.token(), session);
      return work.run(library, session);
    } catch (TokenException | InputException e) {
      reset();
      throw e;
    }
  }

  /** Many libraries look for their tokens only when they are initialized. */
  private void reset() {
    sessions.clear();
    library.finish();
  }

  /**
   * A few wrong PINs lock a token, and may erase it. So a refusal leaves a note in the data folder,
   * and no PIN is tried while that is there, however often the service is restarted.
   */
  private long login(Pkcs11Settings token, DataFolder folder, boolean writes) {
    String name = "the token " + Text.quote(token.token());
    String note = "pin-refused-" + Bytes.utf8(token.token()).sha256().slice(0, 4).hex() + ".txt";
    String refusal = name + " refused the PIN; correct it, and then delete " + folder.file(note);
    if (folder.has(note) || unwrittenNotes.contains(folder.file(note))) {
      throw new InputException(refusal);
    }
    List<Cryptoki.Slot> slots =
        library.slots().stream().filter(slot -> slot.label().equals(token.token())).toList();
    if (slots.isEmpty()) {
      throw new TokenException(name + " is not there");
    }
    if (slots.size() > 1) {
      throw new InputException("several tokens have the label " + Text.quote(token.token()));
    }
    if ((slots.get(0).flags() & (CKF_USER_PIN_FINAL_TRY | CKF_USER_PIN_LOCKED)) != 0) {
      throw new InputException(
          name + " is locked, or one wrong PIN would lock it; log in with its vendor's tool first");
    }
    long session = library.openSession(slots.get(0), writes);
    if (!library.login(session, token.pin().read(folder))) {
      unwrittenNotes.add(folder.file(note));
      folder.ensure(note, () -> refusal + "\n");
      unwrittenNotes.remove(folder.file(note));
      throw new InputException(refusal);
    }
    return session;
  }

  private <T> T await(Duration patience, Supplier<T> calls) {
    FutureTask<T> task = new FutureTask<>(calls::get);
    thread.execute(task);
    try {
      return task.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new TokenException("the token did not answer in time");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TokenException("the service is stopping");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } finally {
      thread.remove(task);
    }
  }
}
