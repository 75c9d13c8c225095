/** Who may enroll, and for which names. */
@NullMarked
package org.kegver.web.internal.requester;

import org.jspecify.annotations.NullMarked;
