/** Holds what a check remembers of each row in few bytes. */
@NullMarked
package org.kegver.evidence.internal.compact;

import org.jspecify.annotations.NullMarked;
