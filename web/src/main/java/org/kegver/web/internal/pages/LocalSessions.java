package org.kegver.web.internal.pages;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.security.Accounts;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.GrantedAuthority;
import org.springframework.security.core.authority.SimpleGrantedAuthority;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.core.userdetails.UsernameNotFoundException;
import org.springframework.session.FindByIndexNameSessionRepository;
import org.springframework.stereotype.Component;

/** Ties the session of a local account to the password that opened it. */
@Component
record LocalSessions(Accounts accounts, FindByIndexNameSessionRepository<?> sessions) {

  /** The account, with a stamp of its password among its authorities. */
  UserDetails load(String name) {
    UserDetails user = accounts.loadUserByUsername(name.toLowerCase(Locale.ROOT));
    List<GrantedAuthority> authorities = new ArrayList<>(user.getAuthorities());
    authorities.add(
        new SimpleGrantedAuthority(
            "STAMP_" + RandomSecrets.hash(String.valueOf(user.getPassword()))));
    return User.withUserDetails(user).authorities(authorities).build();
  }

  /** Checks the password stamp on each request, so a sign-in that raced a change ends too. */
  boolean isCurrent(Authentication session) {
    try {
      UserDetails now = load(session.getName());
      return now.isEnabled() && session.getAuthorities().containsAll(now.getAuthorities());
    } catch (UsernameNotFoundException gone) {
      return false;
    }
  }

  /** Deletes the account's sessions, which enabling it again would otherwise revive. */
  void endAll(String name) {
    sessions.findByPrincipalName(name).keySet().forEach(sessions::deleteById);
  }
}
