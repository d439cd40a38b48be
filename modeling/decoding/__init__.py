"""One beam search, over any sources of distributions and a rule that combines them."""
