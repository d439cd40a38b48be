"""Reading the files that people bring: archives, tables, reviews, QA and finished datasets."""
