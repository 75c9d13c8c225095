/** The issuers, built-in and outside, with the CA keys, the CRLs and their plain HTTP ports. */
@NullMarked
package org.kegver.web.internal.issuer;

import org.jspecify.annotations.NullMarked;
