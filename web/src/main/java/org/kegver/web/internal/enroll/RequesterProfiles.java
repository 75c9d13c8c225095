package org.kegver.web.internal.enroll;

import jakarta.annotation.PostConstruct;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.kegver.KeyType;
import org.kegver.evidence.sibling.ledger.Profile;
import org.kegver.sibling.pkix.Names;
import org.kegver.web.internal.requester.Profiles;
import org.kegver.web.internal.requester.Requesters;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Holds each requester to the profile in the row that made it, whatever credential it shows. */
@Component
public record RequesterProfiles(
    Requesters requesters, Profiles profiles, PolicySettings policy, JdbcClient db) {
  @PostConstruct
  void warnOfRemoved() {
    List<String> removed =
        db
            .sql(
                "select distinct profile from grant_details join requesters on id = requester_id where profile <> '' and not disabled")
            .query((row, number) -> row.getString(1))
            .list()
            .stream()
            .filter(name -> profiles.find(name).isEmpty())
            .toList();
    if (!removed.isEmpty()) {
      LoggerFactory.getLogger(RequesterProfiles.class)
          .warn("kegver.ca.profiles lacks {}, whose requesters cannot enroll or renew", removed);
    }
  }

  /** The codes of the key types that this requester may use. */
  public List<String> keyTypes(String requesterId) {
    return of(requesterId)
        .map(Profile::keyTypes)
        .orElseGet(() -> policy.keyTypes().stream().sorted().map(KeyType::code).toList());
  }

  /** Whether the requester has a profile that the settings no longer have. */
  boolean isRemoved(String requesterId) {
    return requesters
        .profileOf(requesterId)
        .filter(name -> profiles.find(name).isEmpty())
        .isPresent();
  }

  /** A profile that is gone is refused, since any stand-in could grant more. */
  Optional<Objection> toRequest(String requesterId, Optional<KeyType> type, Names names) {
    Optional<String> name = requesters.profileOf(requesterId);
    if (name.isEmpty()) {
      return Optional.empty();
    }
    String its = "The profile " + name.orElseThrow();
    Profile profile = profiles.find(name.orElseThrow()).orElse(null);
    if (profile == null) {
      return Optional.of(
          Objection.forbidden(
              "profile-removed",
              its + " is no longer in the service's settings. Ask for it, or for a new code."));
    }
    if (type.map(KeyType::code).filter(profile.keyTypes()::contains).isEmpty()) {
      return Optional.of(
          Objection.unfit("key-not-allowed", its + " allows only " + profile.keyTypes() + "."));
    }
    return !profile.leavesUsagesToCa() && profile.purposesFor(names).isEmpty()
        ? Optional.of(
            Objection.forbidden(
                "names-not-allowed",
                its
                    + " has no usage for these names. A server needs a host name, an address or a"
                    + " URI, and e-mail needs an e-mail address."))
        : Optional.empty();
  }

  boolean allowsKeyAge(String requesterId, Instant verifiedAt, Instant now) {
    return of(requesterId).map(profile -> profile.allowsKeyAge(verifiedAt, now)).orElse(true);
  }

  private Optional<Profile> of(String requesterId) {
    return requesters.profileOf(requesterId).flatMap(profiles::find);
  }
}
