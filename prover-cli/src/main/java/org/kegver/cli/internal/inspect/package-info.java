/** Explaining files in plain words. */
@NullMarked
package org.kegver.cli.internal.inspect;

import org.jspecify.annotations.NullMarked;
