/** The forged request that the demo shows, kept here so that the command needs no cryptography. */
@NullMarked
package org.kegver.sibling.demo;

import org.jspecify.annotations.NullMarked;
