/** The cryptography that the demos need, since the command itself does none. */
@NullMarked
package org.kegver.sibling.demo;

import org.jspecify.annotations.NullMarked;
