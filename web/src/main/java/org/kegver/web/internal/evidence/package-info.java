/** Evidence archives, imports of a plugin's records, and the ledger's HTTP routes. */
@NullMarked
package org.kegver.web.internal.evidence;

import org.jspecify.annotations.NullMarked;
