"""From replies to sound at the client."""
