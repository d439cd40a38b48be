"""What only the comparative workflow needs: pairs and their sentences."""
