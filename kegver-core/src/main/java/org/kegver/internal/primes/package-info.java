/** The searches for primes, and powers by the Chinese remainder theorem. */
@NullMarked
package org.kegver.internal.primes;

import org.jspecify.annotations.NullMarked;
