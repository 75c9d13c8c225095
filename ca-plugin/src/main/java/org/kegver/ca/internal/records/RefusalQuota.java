package org.kegver.ca.internal.records;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.kegver.sibling.pkix.Request;

/**
 * Bounds the room that refused requests take in an archive. No certificate rests on them, and a
 * full disk would stop every enrollment. Safe across threads.
 */
public final class RefusalQuota {
  /** The largest request that KEGVER makes, for RSA-4096, has about 40 kB. */
  private static final int REQUEST_BYTES = 64 << 10;

  private static final int DAILY_BYTES = 1 << 20;

  /** A file system gives even the smallest file a block. */
  private static final int BLOCK_BYTES = 4 << 10;

  private LocalDate day = LocalDate.MIN;
  private int used;

  /** Charges the request to today's quota, or returns false if it does not fit. */
  public synchronized boolean take(Request request, Instant now) {
    LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
    // Threads may arrive out of order around midnight, and must not each begin a new day.
    if (today.isAfter(day)) {
      day = today;
      used = 0;
    }
    int size = (RequestArchive.pem(request).length / BLOCK_BYTES + 1) * BLOCK_BYTES;
    if (request.encoded().length() > REQUEST_BYTES || used + size > DAILY_BYTES) {
      return false;
    }
    used += size;
    return true;
  }
}
