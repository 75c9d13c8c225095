/** The evidence archive of one enrollment: what it holds, and how it is checked offline. */
@NullMarked
package org.kegver.evidence.internal.archive;

import org.jspecify.annotations.NullMarked;
