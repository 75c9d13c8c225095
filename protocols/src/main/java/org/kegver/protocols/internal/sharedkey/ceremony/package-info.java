/** A whole generation, from agreeing on the settings to storing the shares. */
@NullMarked
package org.kegver.protocols.internal.sharedkey.ceremony;

import org.jspecify.annotations.NullMarked;
