"""Many possible futures of a book, as arrays with a row a day and a column a world."""
