/** The servers of a shared key, and the folder that each party keeps. */
@NullMarked
package org.kegver.protocols.internal.sharedkey.cluster;

import org.jspecify.annotations.NullMarked;
