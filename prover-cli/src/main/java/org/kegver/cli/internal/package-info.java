/** The tree of commands, and how errors become exit statuses. */
@NullMarked
package org.kegver.cli.internal;

import org.jspecify.annotations.NullMarked;
