"""The logs that `simlab play` writes, of any turn game. Bots sat at those tables."""
