/** Euclid's algorithm. */
@NullMarked
package org.kegver.internal.math;

import org.jspecify.annotations.NullMarked;
