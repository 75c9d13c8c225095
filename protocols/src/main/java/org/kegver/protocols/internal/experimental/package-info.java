/**
 * Key generation in which untrusted servers test the candidates (Modadugu, Boneh and Kim), and the
 * unbalanced keys that it can make. docs/internals/experimental-keys.md has the reasoning.
 */
@NullMarked
package org.kegver.protocols.internal.experimental;

import org.jspecify.annotations.NullMarked;
