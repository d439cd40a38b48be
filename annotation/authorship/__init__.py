"""Who wrote what: findings on a stage's writing, and the record that dataset cards give."""
