"""What a Python program uses: the `Client`, and sessions for its agent."""
