"""Writing a practice's work into a steps folder."""
