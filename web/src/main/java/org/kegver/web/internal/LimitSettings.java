package org.kegver.web.internal;

import org.kegver.InputException;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The limits of one instance.
 *
 * @param requestsPerMinute for each requester
 * @param failedLoginsPerMinute for each network address
 * @param queue how many verifications may wait for a core
 */
@ConfigurationProperties(prefix = "kegver.limits", ignoreUnknownFields = false)
public record LimitSettings(
    @DefaultValue("60") int requestsPerMinute,
    @DefaultValue("20") int failedLoginsPerMinute,
    @DefaultValue("64") int queue) {
  public LimitSettings {
    if (requestsPerMinute < 1 || failedLoginsPerMinute < 1 || queue < 0) {
      throw new InputException(
          "kegver.limits: a rate must be at least 1, and the queue at least 0");
    }
  }
}
