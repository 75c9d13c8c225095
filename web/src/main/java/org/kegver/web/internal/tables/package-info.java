/** Derives the indexes and the working state from the ledger's rows, and from nothing else. */
@NullMarked
package org.kegver.web.internal.tables;

import org.jspecify.annotations.NullMarked;
