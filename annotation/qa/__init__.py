"""What only the QA workflow needs: products, their seeds and their similar questions."""
