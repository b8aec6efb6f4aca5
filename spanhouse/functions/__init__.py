"""What models cannot do in SQL alone, offered to them as SQL functions."""
