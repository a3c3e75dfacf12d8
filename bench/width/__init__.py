"""Every feature through each interface, on fresh inputs."""
