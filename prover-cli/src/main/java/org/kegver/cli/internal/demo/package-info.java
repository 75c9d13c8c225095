/** The tour for newcomers. */
@NullMarked
package org.kegver.cli.internal.demo;

import org.jspecify.annotations.NullMarked;
