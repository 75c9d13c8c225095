/** Tickets, decisions and certificates, the same for every route. */
@NullMarked
package org.kegver.web.internal.enroll;

import org.jspecify.annotations.NullMarked;
