package org.kegver.web.internal.security;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import java.time.Duration;
import org.kegver.web.internal.LimitSettings;
import org.kegver.web.internal.Refusal;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Token buckets in this instance's memory, of a bounded number. */
@Component
public final class RateLimits {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final int MAX_BUCKETS = 100_000;

  private final LoadingCache<String, Bucket> requests;
  private final LoadingCache<String, Bucket> failures;

  RateLimits(LimitSettings limits) {
    this.requests = buckets(limits.requestsPerMinute());
    this.failures = buckets(limits.failedLoginsPerMinute());
  }

  /** Counts a requester's call, and refuses it if it is over the limit. */
  public void countRequest(String requesterId) {
    take(requests.get(requesterId), "This requester makes too many calls.");
  }

  /** Counts a wrong credential, and refuses the call if the address is over the limit. */
  public void countFailure(String address) {
    take(failures.get(address), "Too many wrong credentials came from this address.");
  }

  /** Takes back one {@link #countFailure}, for a password that was right. */
  public void forgiveFailure(String address) {
    failures.get(address).addTokens(1);
  }

  private static void take(Bucket bucket, String otherwise) {
    ConsumptionProbe probe = bucket.tryConsumeAndReturnRemaining(1);
    if (!probe.isConsumed()) {
      throw new Refusal(
              HttpStatus.TOO_MANY_REQUESTS, "rate-limited", otherwise + " Try again shortly.")
          .retryAfter(Duration.ofNanos(probe.getNanosToWaitForRefill()));
    }
  }

  private static LoadingCache<String, Bucket> buckets(int perMinute) {
    return Caffeine.newBuilder()
        .maximumSize(MAX_BUCKETS)
        .expireAfterAccess(MINUTE)
        .build(
            key ->
                Bucket.builder()
                    .addLimit(limit -> limit.capacity(perMinute).refillGreedy(perMinute, MINUTE))
                    .build());
  }
}
