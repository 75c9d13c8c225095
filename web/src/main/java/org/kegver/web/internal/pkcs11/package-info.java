/** Keys in an HSM or another token, through its PKCS#11 library. */
@NullMarked
package org.kegver.web.internal.pkcs11;

import org.jspecify.annotations.NullMarked;
