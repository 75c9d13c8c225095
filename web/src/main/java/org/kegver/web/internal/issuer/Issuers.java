package org.kegver.web.internal.issuer;

import java.io.IOException;
import java.time.Clock;
import org.kegver.web.internal.data.DataFolder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Picks the issuer that the settings name. */
@Configuration(proxyBeanMethods = false)
class Issuers {
  @Bean
  Issuer issuer(
      CaSettings settings, EjbcaSettings ejbca, EjbcaOrders orders, DataFolder folder, Clock clock)
      throws IOException {
    return switch (settings.issuer()) {
      case BUILT_IN -> new BuiltInCa(folder, settings, clock);
      case EJBCA -> new Ejbca(ejbca, folder, orders, clock);
    };
  }
}
