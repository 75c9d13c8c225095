/** Verifying requests, and showing reports. */
@NullMarked
package org.kegver.cli.internal.verify;

import org.jspecify.annotations.NullMarked;
