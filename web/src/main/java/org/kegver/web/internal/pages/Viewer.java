package org.kegver.web.internal.pages;

import org.kegver.sibling.base.Text;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Teams;
import org.kegver.web.internal.security.Role;
import org.springframework.security.core.Authentication;
import org.springframework.security.oauth2.client.authentication.OAuth2AuthenticationToken;

/**
 * Who is looking at a page.
 *
 * @param name as the ledger records it; a provider's user has a colon, which no local account has
 * @param local whether this is an account with a password here
 */
record Viewer(
    String name, boolean signedIn, boolean local, boolean officer, boolean admin, boolean team) {
  /** The request attribute, which every request for a page has. */
  static final String ATTRIBUTE = "viewer";

  static final Viewer NOBODY = new Viewer("", false, false, false, false, false);

  static Viewer of(Authentication user) {
    String provider =
        user instanceof OAuth2AuthenticationToken token
            ? token.getAuthorizedClientRegistrationId() + ":"
            : "";
    return new Viewer(
        provider + Text.printable(user.getName()),
        true,
        provider.isEmpty(),
        user.getAuthorities().containsAll(Role.OFFICER.authorities()),
        user.getAuthorities().containsAll(Role.ADMIN.authorities()),
        Teams.isTeam(user));
  }

  Actor actor(Teams teams) {
    return teams.actor(name, team);
  }
}
