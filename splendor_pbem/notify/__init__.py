"""From a queued notice to a chat service or a webhook."""
