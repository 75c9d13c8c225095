/** Modular arithmetic, with separate calls for public and for secret exponents. */
@NullMarked
package org.kegver.sibling.math;

import org.jspecify.annotations.NullMarked;
