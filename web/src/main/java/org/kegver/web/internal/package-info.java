/** What all of the service shares: refusals, limits, secrets, and readers of input and columns. */
@NullMarked
package org.kegver.web.internal;

import org.jspecify.annotations.NullMarked;
