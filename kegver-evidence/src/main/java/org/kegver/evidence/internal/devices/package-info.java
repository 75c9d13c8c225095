/** The reader of device lists, which the Codes page and {@code kegver codes} share. */
@NullMarked
package org.kegver.evidence.internal.devices;

import org.jspecify.annotations.NullMarked;
