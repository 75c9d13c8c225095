/** What every command shares: streams, files, passwords and progress. */
@NullMarked
package org.kegver.cli.internal.shell;

import org.jspecify.annotations.NullMarked;
