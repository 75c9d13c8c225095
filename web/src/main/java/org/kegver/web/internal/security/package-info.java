/** Accounts, authentication, and limits. */
@NullMarked
package org.kegver.web.internal.security;

import org.jspecify.annotations.NullMarked;
