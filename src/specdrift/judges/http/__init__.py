"""What both model judges reach a server with: connections, retries and an event loop."""
