/** Starting the service, for the first time or again. */
@NullMarked
package org.kegver.web.internal.start;

import org.jspecify.annotations.NullMarked;
