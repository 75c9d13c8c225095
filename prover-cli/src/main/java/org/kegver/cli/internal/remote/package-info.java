/** The HTTPS client of the commands that call a KEGVER service. */
@NullMarked
package org.kegver.cli.internal.remote;

import org.jspecify.annotations.NullMarked;
