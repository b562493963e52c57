"""Running a lesson's cells."""
