package org.kegver.web.internal.enroll;

import static org.kegver.sibling.base.FormatException.require;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.kegver.KeyType;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.evidence.sibling.ledger.Profile;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.issuer.CaSettings;
import org.kegver.web.internal.issuer.ProfileSettings;
import org.kegver.web.internal.requester.Profiles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Makes the profiles from the settings. But for its mode, a profile can only narrow the policy. */
@Configuration(proxyBeanMethods = false)
class ProfileDefinitions {
  private static final String SIGNATURE = "digitalSignature";

  /** A device that has a host name also serves, as its page for administration does. */
  private static final Map<String, List<String>> BUILT_IN =
      Map.of(
          "server", List.of("serverAuth"),
          "client", List.of("clientAuth"),
          "device", List.of("clientAuth", "serverAuth"));

  private static final Map<String, String> PURPOSES =
      Map.of(
          "serverAuth", Profile.SERVER_AUTH,
          "clientAuth", Profile.CLIENT_AUTH,
          "emailProtection", Profile.EMAIL_PROTECTION,
          "codeSigning", "1.3.6.1.5.5.7.3.3");

  /** anyExtendedKeyUsage limits nothing, and OCSPSigning would let a holder speak for the CA. */
  private static final Set<String> FORBIDDEN = Set.of("2.5.29.37.0", "1.3.6.1.5.5.7.3.9");

  @Bean
  Profiles profiles(CaSettings ca, PolicySettings policy) {
    Map<String, ProfileSettings> all = new TreeMap<>(ca.profiles());
    // An outside CA would issue under its usual profile, so ours would promise what is not kept.
    if (ca.issuer() == CaSettings.Kind.BUILT_IN) {
      BUILT_IN.keySet().forEach(name -> all.putIfAbsent(name, ProfileSettings.UNSET));
    }
    List<Profile> profiles = new ArrayList<>();
    all.forEach(
        (name, given) ->
            profiles.add(
                FormatException.asInput(
                    "kegver.ca.profiles." + Text.printable(name) + ": ",
                    () -> define(name, given, ca, policy))));
    return new Profiles(List.copyOf(profiles));
  }

  private static Profile define(
      String name, ProfileSettings given, CaSettings ca, PolicySettings policy)
      throws FormatException {
    require(name.matches("[a-z][a-z0-9-]{0,31}"), "a name has 1 to 32 of a-z, 0-9 and -");
    boolean outside = ca.issuer() != CaSettings.Kind.BUILT_IN;
    boolean ejbca = ca.issuer() == CaSettings.Kind.EJBCA;
    boolean vault = ca.issuer() == CaSettings.Kind.VAULT;
    require(
        !vault || given.vaultRole().matches("\\w([\\w.-]*\\w)?"),
        "vault-role must name a role, since Vault sets the lifetime and the usages");
    require(
        !ejbca || !given.certificateProfile().isBlank(),
        "certificate-profile is needed, since EJBCA sets the lifetime and the usages");
    require(
        !outside
            || (given.lifetime() == null
                && given.keyUsages().isEmpty()
                && given.extendedKeyUsages().isEmpty()),
        "set the lifetime and the usages in "
            + (vault ? "Vault's role" : ejbca ? "EJBCA's certificate profile" : "your CA")
            + " instead");
    Duration lifetime = Objects.requireNonNullElse(given.lifetime(), ca.lifetime());
    require(!lifetime.isNegative() && !lifetime.isZero(), "lifetime must be positive");
    Duration age = Objects.requireNonNullElse(given.maxKeyAge(), policy.maxKeyAge());
    require(
        !age.isNegative() && age.compareTo(policy.maxKeyAge()) <= 0,
        "max-key-age must be from 0 to kegver.policy.max-key-age");
    Set<KeyType> types = given.keyTypes().isEmpty() ? policy.keyTypes() : given.keyTypes();
    require(
        policy.keyTypes().containsAll(types), "key-types must be among kegver.policy.key-types");
    return new Profile(
        name,
        lifetime.toString(),
        outside ? List.of() : keyUsages(name, given),
        outside ? List.of() : purposes(name, given),
        types.stream().sorted().map(KeyType::code).toList(),
        age.toString(),
        Optional.of(given.certificateProfile()).filter(text -> ejbca),
        Optional.of(given.endEntityProfile()).filter(text -> ejbca && !text.isBlank()),
        Optional.of(given.vaultRole()).filter(text -> vault),
        Optional.ofNullable(given.mode()).map(Mode::toString));
  }

  private static List<String> keyUsages(String name, ProfileSettings given) throws FormatException {
    if (given.keyUsages().isEmpty()) {
      // Old TLS clients encrypt the session's secret to a server's RSA key.
      return name.equals("server") ? List.of(SIGNATURE, "keyEncipherment") : List.of(SIGNATURE);
    }
    require(
        Profile.KEY_USAGES.containsAll(given.keyUsages()),
        "key-usages must be among " + String.join(", ", Profile.KEY_USAGES));
    require(given.keyUsages().contains(SIGNATURE), "key-usages needs " + SIGNATURE + ", to renew");
    return given.keyUsages();
  }

  private static List<String> purposes(String name, ProfileSettings given) throws FormatException {
    List<String> written =
        given.extendedKeyUsages().isEmpty()
            ? BUILT_IN.getOrDefault(name, List.of())
            : given.extendedKeyUsages();
    require(!written.isEmpty(), "extended-key-usages is needed");
    List<String> oids = written.stream().map(use -> PURPOSES.getOrDefault(use, use)).toList();
    for (String oid : oids) {
      require(
          oid.matches("(?:[01]\\.[1-3]?\\d|2\\.(?:0|[1-9]\\d*))(?:\\.(?:0|[1-9]\\d*))++"),
          Text.quote(oid)
              + " is not serverAuth, clientAuth, emailProtection, codeSigning or an OID");
      require(!FORBIDDEN.contains(oid), "the service never grants the usage " + oid);
    }
    return oids.stream().distinct().toList();
  }
}
