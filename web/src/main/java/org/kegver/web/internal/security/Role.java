package org.kegver.web.internal.security;

import java.util.List;
import org.kegver.sibling.base.Text;
import org.springframework.security.core.GrantedAuthority;
import org.springframework.security.core.authority.SimpleGrantedAuthority;

/** What someone may do. An administrator is an officer too. */
public enum Role {
  /** Changes codes, parameters and accounts. */
  ADMIN,
  /** Reads everything, and changes nothing. */
  OFFICER,
  /** Reads the metrics, and nothing confidential. */
  MONITOR,
  /** Makes codes, and sees and revokes enrollments, within its own patterns. */
  TEAM,
  /** Asks for tickets and certificates. No account has this role. */
  REQUESTER;

  public List<GrantedAuthority> authorities() {
    List<Role> implied =
        switch (this) {
          case ADMIN -> List.of(ADMIN, OFFICER, MONITOR);
          case OFFICER -> List.of(OFFICER, MONITOR);
          case MONITOR, TEAM, REQUESTER -> List.of(this);
        };
    return implied.stream()
        .<GrantedAuthority>map(role -> new SimpleGrantedAuthority("ROLE_" + role.name()))
        .toList();
  }

  @Override
  public String toString() {
    return Text.code(this);
  }
}
