package org.kegver.web.internal.pages;

import java.util.Optional;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.enroll.TeamLimits;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.stereotype.Component;

/** Finds the enrollment in which a key was first allowed. */
@Component
record KeyOwners(KeyHistory keys, Decisions decisions, Requesters requesters, TeamLimits limits) {

  /** That enrollment, the name of its requester, and whether it verified the key. */
  record Owner(long id, String subject, String requester, boolean verified) {}

  /** Empty also if the enrollment is not this actor's to see. */
  Optional<Owner> of(Actor actor, String keyHash) {
    return keys.find(keyHash)
        .map(known -> decisions.get(known.firstSeq()))
        .filter(first -> limits.shows(actor, first))
        .map(
            first ->
                new Owner(
                    first.seq(),
                    PageText.subject(first.subject()),
                    EnrollmentFacts.requesterName(requesters, actor, first.requesterId()),
                    EnrollmentKind.of(first) != EnrollmentKind.UNPROVED));
  }
}
