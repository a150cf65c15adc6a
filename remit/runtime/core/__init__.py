"""What every part of a run uses: its transaction, its facts, and who is who."""
