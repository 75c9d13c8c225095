/** Renews what the service can renew, and reports what a person must renew. */
@NullMarked
package org.kegver.web.internal.upkeep;

import org.jspecify.annotations.NullMarked;
