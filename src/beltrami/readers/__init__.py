"""Reading users' files: tables, dates, series and matrices."""
