/** The reader of device lists, which the Codes page and {@code kegver codes} share. */
@NullMarked
package org.kegver.ca.internal.devices;

import org.jspecify.annotations.NullMarked;
