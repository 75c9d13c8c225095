/** The cheat of the command's demo, which itself holds no cryptography. */
@NullMarked
package org.kegver.sibling.demo;

import org.jspecify.annotations.NullMarked;
