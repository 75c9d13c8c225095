/** Hashing, commitments and the proof about integers, which two-party generation builds on. */
@NullMarked
package org.kegver.sibling.proof;

import org.jspecify.annotations.NullMarked;
