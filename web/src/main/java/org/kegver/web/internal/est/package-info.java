/** Enrollment over Secure Transport: RFC 7030, as RFC 8951 corrects it. */
@NullMarked
package org.kegver.web.internal.est;

import org.jspecify.annotations.NullMarked;
