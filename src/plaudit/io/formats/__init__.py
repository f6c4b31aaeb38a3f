"""One module a file format. Each turns a document into tables of cells."""
