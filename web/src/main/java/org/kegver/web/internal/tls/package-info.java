/** The service's own TLS certificates, and the anchors that clients trust. */
@NullMarked
package org.kegver.web.internal.tls;

import org.jspecify.annotations.NullMarked;
