"""Web Push (RFC 8030, 8291 and 8292): news for a browser whose page is closed."""
