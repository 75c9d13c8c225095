/** The migrations of the database that SQL alone cannot do. */
@NullMarked
package org.kegver.web.internal.migration;

import org.jspecify.annotations.NullMarked;
