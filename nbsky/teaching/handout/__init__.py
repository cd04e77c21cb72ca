"""`nbsky handout`: a teacher's notebooks as students are to get them."""
