package org.kegver.web.internal.issuer;

import java.time.Clock;
import org.kegver.web.internal.data.DataFolder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Picks the issuer that the settings name. */
@Configuration(proxyBeanMethods = false)
class Issuers {
  @Bean
  Issuer issuer(
      CaSettings settings,
      EjbcaSettings ejbca,
      VaultSettings vault,
      OutsideOrders orders,
      CaKeys keys,
      PublicAddresses addresses,
      DataFolder folder,
      Clock clock) {
    return switch (settings.issuer()) {
      case BUILT_IN -> new BuiltInCa(keys.present().orElseThrow(), settings, addresses, clock);
      case EJBCA -> new Ejbca(ejbca, folder, orders, clock);
      case NONE -> new NoIssuer();
      case VAULT -> new Vault(vault, folder, orders, clock);
    };
  }
}
