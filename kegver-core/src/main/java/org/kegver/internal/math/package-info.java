/** Modular arithmetic behind one interface, sieves and prime search. */
@NullMarked
package org.kegver.internal.math;

import org.jspecify.annotations.NullMarked;
