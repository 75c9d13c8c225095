/** The hash-chained record of all that the service does, with checkpoints, exports and backups. */
@NullMarked
package org.kegver.web.internal.ledger;

import org.jspecify.annotations.NullMarked;
