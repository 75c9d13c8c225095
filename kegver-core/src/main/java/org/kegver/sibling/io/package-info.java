/** Durable, owner-only files for the front ends. The protocol itself never touches a file. */
@NullMarked
package org.kegver.sibling.io;

import org.jspecify.annotations.NullMarked;
