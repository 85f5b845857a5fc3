"""Past games. The logs in the user folder are the record, and everything here is read from them or changes them."""
