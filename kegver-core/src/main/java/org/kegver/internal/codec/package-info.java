/** One codec for each type of the protocol. */
@NullMarked
package org.kegver.internal.codec;

import org.jspecify.annotations.NullMarked;
