package org.kegver.protocols.internal.sharedkey.keygen;

/** Hears how a generation stands, on the thread that runs it. */
public interface KeygenProgress {
  KeygenProgress SILENT = status -> {};

  /** A line for people, which holds nothing secret. */
  void update(String status);
}
