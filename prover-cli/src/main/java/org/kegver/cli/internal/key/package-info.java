/** The user's commands, which make a key. */
@NullMarked
package org.kegver.cli.internal.key;

import org.jspecify.annotations.NullMarked;
