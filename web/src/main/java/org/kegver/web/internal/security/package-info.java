/** Accounts, authentication, and the limits on calls and connections. */
@NullMarked
package org.kegver.web.internal.security;

import org.jspecify.annotations.NullMarked;
