package org.kegver.web.internal.pages;

import java.util.List;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requester;

/** A new code, as its page and its CSV show it. */
record NewCode(Requester requester, String code) {
  /** The columns that {@code kegver codes} writes. */
  static final List<String> COLUMNS =
      List.of("code", "label", "subject", "names", "expiresAt", "uses", "requester");

  List<String> cells() {
    Requester.Code limits = requester.code().orElseThrow();
    return List.of(
        code,
        requester.label(),
        requester.grant().subject(),
        String.join(" ", requester.grant().names()),
        limits.expiresAt().toString(),
        Integer.toString(limits.maxUses()),
        requester.id());
  }

  public String label() {
    return Text.printable(requester.label());
  }

  public List<PageText.Fact> facts() {
    Requester.Code limits = requester.code().orElseThrow();
    Grant grant = requester.grant();
    return PageText.Fact.filled(
        PageText.Fact.text("Names", String.join(", ", grant.names())),
        PageText.Fact.text("Any name in", String.join(", ", grant.patternTexts())),
        PageText.Fact.text("Subject", grant.subject()),
        PageText.Fact.text("Profile", grant.profile().orElse("")),
        PageText.Fact.text("Expires", PageText.time(limits.expiresAt())),
        PageText.Fact.text("Uses", Text.count(limits.maxUses(), "certificate")));
  }

  boolean picksNames() {
    return requester.grant().granted().isEmpty() || requester.isForManyHosts();
  }

  /** The command's words. The code is in a file, since others on a host can read a command line. */
  public List<String> command(String service) {
    return List.of(
        ("kegver enroll --ca "
                + (service.matches("[\\w:/.-]+") ? service : "'" + service.replace("'", "") + "'")
                + " --ca-file tls.pem --code-file code.txt --out certificate"
                + (picksNames() ? " --san NAME" : ""))
            .split(" ", -1));
  }

  @Override
  public String toString() {
    return "NewCode[" + requester.id() + "]";
  }
}
