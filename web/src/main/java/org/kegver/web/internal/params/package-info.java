/** The CA's parameter sets, current and past. */
@NullMarked
package org.kegver.web.internal.params;

import org.jspecify.annotations.NullMarked;
