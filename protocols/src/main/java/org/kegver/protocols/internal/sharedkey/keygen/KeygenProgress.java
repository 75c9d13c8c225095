package org.kegver.protocols.internal.sharedkey.keygen;

/** Receives the progress of a key generation, on the thread that runs it. */
public interface KeygenProgress {
  KeygenProgress SILENT = status -> {};

  /** A line for people, which holds nothing secret. */
  void update(String status);
}
