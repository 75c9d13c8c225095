/** The operator's command that makes enrollment codes in bulk. */
@NullMarked
package org.kegver.cli.internal.codes;

import org.jspecify.annotations.NullMarked;
