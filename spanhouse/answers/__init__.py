"""Questions asked of what is published. Each returns data and prints nothing."""
