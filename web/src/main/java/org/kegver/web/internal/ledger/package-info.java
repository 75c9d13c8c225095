/** The hash-chained record of all that the service does. */
@NullMarked
package org.kegver.web.internal.ledger;

import org.jspecify.annotations.NullMarked;
