/** The inspect command, which explains any KEGVER file in plain words. */
@NullMarked
package org.kegver.cli.internal.inspect;

import org.jspecify.annotations.NullMarked;
