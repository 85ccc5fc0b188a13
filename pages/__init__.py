"""One short script a page. app/main.py runs them."""
