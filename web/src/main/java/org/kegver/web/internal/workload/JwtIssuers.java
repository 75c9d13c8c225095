package org.kegver.web.internal.workload;

import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.text.ParseException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.kegver.InputException;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.NameTemplate;
import org.kegver.web.internal.data.DataFolder;

/** The configured issuers, of which no two may accept one token or grant one name. */
final class JwtIssuers {
  private final List<JwtIssuer> issuers = new ArrayList<>();

  JwtIssuers(JwtSettings settings, DataFolder folder, Clock clock, Duration pause) {
    Set<List<String>> audiences = new HashSet<>();
    List<NameTemplate> templates = new ArrayList<>();
    settings
        .issuers()
        .forEach(
            (name, entry) -> {
              try {
                requireWhole(entry);
                if (!audiences.add(List.of(entry.issuer(), entry.audience()))) {
                  throw new InputException("another entry has the same issuer and audience");
                }
                JwtIssuer issuer =
                    new JwtIssuer(name, entry, new IssuerKeys(entry, folder).cached(pause), clock);
                issuer.templates().forEach(template -> addDistinct(templates, template));
                issuers.add(issuer);
              } catch (InputException e) {
                throw e.in("kegver.jwt.issuers." + name);
              }
            });
  }

  /** The unverified claims only choose the issuer, which then checks all of the token. */
  LedgerAction.AdmitWorkload admit(String token) {
    JWTClaimsSet claims;
    try {
      claims = SignedJWT.parse(token).getJWTClaimsSet();
    } catch (ParseException | RuntimeException e) {
      // Nimbus throws unchecked exceptions for some malformed headers.
      throw JwtIssuer.refusal("it is malformed or unsigned");
    }
    List<JwtIssuer> named = issuers.stream().filter(issuer -> issuer.isNamedBy(claims)).toList();
    if (named.size() != 1) {
      throw JwtIssuer.refusal("its iss and aud do not match exactly one of the service's issuers");
    }
    return named.get(0).admit(token);
  }

  private static void requireWhole(JwtSettings.Entry entry) {
    if (entry.issuer().isBlank()
        || entry.audience().isBlank()
        || entry.names().isEmpty()
        || entry.algorithms().isEmpty()) {
      throw new InputException("none of issuer, audience, names and algorithms may be empty");
    }
    if (entry.maxLifetime().toSeconds() < 1 || entry.maxLifetime().toDays() > 366) {
      throw new InputException("max-lifetime must be from 1s to 366d");
    }
  }

  private static void addDistinct(List<NameTemplate> earlier, NameTemplate template) {
    for (NameTemplate other : earlier) {
      if (template.overlaps(other)) {
        throw new InputException(
            "%s and %s could give two workloads the same name".formatted(other, template));
      }
    }
    earlier.add(template);
  }
}
