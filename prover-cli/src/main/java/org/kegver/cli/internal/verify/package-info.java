/** The verify command, and the options, file readers and views that other commands share. */
@NullMarked
package org.kegver.cli.internal.verify;

import org.jspecify.annotations.NullMarked;
