"""What the steps' loops share: flat arrays, hash tables and the compiler."""
