package org.kegver.web.internal.issuer;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.kegver.InputException;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * Where Vault or OpenBao is, how the service logs in, and what it is to issue under.
 *
 * @param mount the path of the PKI engine
 * @param tokenFile relative to the data folder, as are the two files of AppRole
 */
@ConfigurationProperties(prefix = "kegver.vault", ignoreUnknownFields = false)
record VaultSettings(
    @DefaultValue("") String url,
    @DefaultValue("") String namespace,
    @DefaultValue("pki") String mount,
    @DefaultValue("") String role,
    @DefaultValue("") String tokenFile,
    @DefaultValue("") String roleIdFile,
    @DefaultValue("") String secretIdFile,
    @DefaultValue("approle") String approleMount,
    @DefaultValue("20") @DurationUnit(ChronoUnit.SECONDS) Duration timeout,
    @DefaultValue("90") @DurationUnit(ChronoUnit.SECONDS) Duration settle)
    implements OutsideSettings {
  private static final String NAME = "\\w[\\w.@+-]*";

  VaultSettings {
    namespace = withoutOuterSlashes(namespace);
    mount = withoutOuterSlashes(mount);
    approleMount = withoutOuterSlashes(approleMount).replaceFirst("^auth/", "");
    role = role.strip();
    tokenFile = tokenFile.strip();
    roleIdFile = roleIdFile.strip();
    secretIdFile = secretIdFile.strip();
  }

  @Override
  public String issuerName() {
    return "vault";
  }

  @Override
  public String title() {
    return "Vault";
  }

  void requireComplete() {
    requireUrlAndTimes();
    requireSet("role", role);
    if (!role.matches(NAME)) {
      throw new InputException("kegver.vault.role must be the role's name alone, like kegver");
    }
    requirePath("mount", mount);
    requirePath("approle-mount", approleMount);
    if (!namespace.isEmpty()) {
      requirePath("namespace", namespace);
    }
    if (usesAppRole() == roleIdFile.isEmpty() || usesAppRole() == secretIdFile.isEmpty()) {
      throw new InputException(
          "set either kegver.vault.token-file, or both kegver.vault.role-id-file and kegver.vault.secret-id-file");
    }
  }

  boolean usesAppRole() {
    return tokenFile.isEmpty();
  }

  /** The root of the API, with a slash at its end. The setting may stop at the host or at /v1. */
  String api() {
    return address("https://vault.example.org:8200").toString().replaceFirst("(?<!/)/v1$", "")
        + "/v1/";
  }

  private void requirePath(String name, String value) {
    if (!value.matches(NAME + "(/" + NAME + ")*")) {
      throw new InputException(
          setting(name) + " must be names of letters, digits and _.@+- with slashes between them");
    }
  }

  /** Vault itself prints mounts and namespaces with a slash at the end. */
  private static String withoutOuterSlashes(String path) {
    return path.strip().replaceAll("^/|/$", "");
  }
}
