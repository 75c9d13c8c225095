/** One party's view of a protocol run: rounds, randomness, threads and failed checks. */
@NullMarked
package org.kegver.protocols.internal.sharedkey.run;

import org.jspecify.annotations.NullMarked;
