/** Values that every layer shares. Nothing under {@code internal} is promised to users. */
@NullMarked
package org.kegver.internal;

import org.jspecify.annotations.NullMarked;
