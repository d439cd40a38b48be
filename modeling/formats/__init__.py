"""Reading the files that people bring: archives, tables, reviews and finished datasets."""
