/** Bytes, text and the error for bad input, which every module uses. */
@NullMarked
package org.kegver.sibling.base;

import org.jspecify.annotations.NullMarked;
