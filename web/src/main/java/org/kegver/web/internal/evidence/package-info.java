/** What leaves the ledger for an auditor, and what enters it from a plugin. */
@NullMarked
package org.kegver.web.internal.evidence;

import org.jspecify.annotations.NullMarked;
