/** Durable, owner-only files for the front ends. The protocol itself never touches a file. */
@NullMarked
package org.kegver.internal.io;

import org.jspecify.annotations.NullMarked;
