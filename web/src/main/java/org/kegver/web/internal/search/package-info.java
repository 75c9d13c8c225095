/** Finds and counts enrollments, in a time that does not grow with the ledger. */
@NullMarked
package org.kegver.web.internal.search;

import org.jspecify.annotations.NullMarked;
