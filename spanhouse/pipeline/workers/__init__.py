"""Where the tasks of a load or a build run: on threads, or on a cluster."""
