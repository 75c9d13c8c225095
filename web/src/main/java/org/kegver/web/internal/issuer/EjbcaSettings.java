package org.kegver.web.internal.issuer;

import java.net.URI;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/** Where EJBCA is, and what it is to issue under. */
@ConfigurationProperties(prefix = "kegver.ejbca", ignoreUnknownFields = false)
record EjbcaSettings(
    @DefaultValue("") String url,
    @DefaultValue("") String caName,
    @DefaultValue("") String certificateProfile,
    @DefaultValue("") String endEntityProfile,
    @DefaultValue("20") @DurationUnit(ChronoUnit.SECONDS) Duration timeout,
    @DefaultValue("300") @DurationUnit(ChronoUnit.SECONDS) Duration settle)
    implements OutsideSettings {
  @Override
  public String issuerName() {
    return "ejbca";
  }

  @Override
  public String title() {
    return "EJBCA";
  }

  void requireComplete() {
    requireUrlAndTimes();
    requireSet("ca-name", caName);
    requireSet("certificate-profile", certificateProfile);
    requireSet("end-entity-profile", endEntityProfile);
  }

  /** The root of the REST API. The setting may stop at the host, at /ejbca, or at the root. */
  String api() {
    URI address = address("https://ca.example.org:8443/ejbca");
    String path = address.getRawPath().replaceFirst("/ejbca-rest-api(/v1)?$", "");
    return "https://"
        + address.getRawAuthority()
        + (path.isEmpty() ? "/ejbca" : path)
        + "/ejbca-rest-api";
  }
}
