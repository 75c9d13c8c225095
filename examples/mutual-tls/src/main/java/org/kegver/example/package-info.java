/** A server and a client that call each other over mutual TLS, and renew their certificates. */
package org.kegver.example;
