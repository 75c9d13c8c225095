/** The command's entry point, its tree of subcommands, and the exit status for each error. */
@NullMarked
package org.kegver.cli.internal;

import org.jspecify.annotations.NullMarked;
