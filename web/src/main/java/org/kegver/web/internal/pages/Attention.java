package org.kegver.web.internal.pages;

/** An item under "Needs attention". The link, if not empty, is a path of ours. */
record Attention(String tone, String title, String note, String link) {}
