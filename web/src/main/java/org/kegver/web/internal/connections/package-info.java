/** Limits on the time and the threads that a client can take by being slow. */
@NullMarked
package org.kegver.web.internal.connections;

import org.jspecify.annotations.NullMarked;
