"""What answers a request: the network, the archive or a saved file. The browser is a transport too."""
