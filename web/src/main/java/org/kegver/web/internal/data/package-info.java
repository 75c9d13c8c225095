/** The data folder: the service's own keys and certificates. */
@NullMarked
package org.kegver.web.internal.data;

import org.jspecify.annotations.NullMarked;
