/** The commands that work on a data folder's database without serving. */
@NullMarked
package org.kegver.web.internal.maintenance;

import org.jspecify.annotations.NullMarked;
