/** Decides on enrollments, for any CA. Start at {@link org.kegver.ca.Gate}. */
@NullMarked
package org.kegver.ca;

import org.jspecify.annotations.NullMarked;
