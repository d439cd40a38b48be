"""Encoder-decoder models: transformers holds and saves the weights, and our code runs them."""
