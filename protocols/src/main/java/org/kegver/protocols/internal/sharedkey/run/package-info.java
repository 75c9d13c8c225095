/** One run of a protocol, as one party sees it: rounds, coins, hashes and failed checks. */
@NullMarked
package org.kegver.protocols.internal.sharedkey.run;

import org.jspecify.annotations.NullMarked;
